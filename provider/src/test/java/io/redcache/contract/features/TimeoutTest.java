package io.redcache.contract.features;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.ManualExecutor;
import io.redcache.testing.Read;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Timeouts run in real time, so these loads are held until the timeout has done its work. */
class TimeoutTest extends ContractFixture {
  private static final Duration SHORT = ofMillis(20);

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aSoftTimeoutGivesTheOldValueAndTheLoadGoesOn(Read how) {
    openDue(config(BUSY_LOCK).setSoftTimeout(SHORT), how);
    Gate gate = source.holdNextLoad();

    assertThat(read()).isEqualTo(OLD);
    assertThat(statistics().getSoftTimeouts()).isOne();

    gate.open();
    eventually(() -> assertThat(stored()).isEqualTo(NEW));
    assertThat(source.loads()).isOne();
    assertThat(statistics().getFailedLoads()).isZero();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aLoadWithinBothTimeoutsIsReturned(Read how) {
    openDue(config(RED).setSoftTimeout(ofHours(1)).setHardTimeout(ofHours(2)), how);

    assertThat(read()).isEqualTo(NEW);
    assertThat(statistics().getSoftTimeouts()).isZero();
    assertThat(statistics().getHardTimeouts()).isZero();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void withNoOldValueASoftTimeoutGoesOnWaiting(Read how) {
    open(config(RED).setSoftTimeout(ofNanos(1)), how);

    Call<String> loader = startHeldRead().awaitBlocked();

    assertThat(finish(loader)).isEqualTo(NEW);
    assertThat(statistics().getSoftTimeouts()).isZero();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aHardTimeoutFailsTheLoad(Read how) {
    open(config(RED).setHardTimeout(SHORT), how);
    source.holdNextLoad();

    assertThatThrownBy(this::read)
        .isInstanceOf(CacheLoaderException.class)
        .hasMessageContainingAll(cache.getName(), "hardTimeout");

    assertThat(statistics().getHardTimeouts()).isOne();
    assertThat(statistics().getFailedLoads()).isOne();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aRefreshThatTimesOutGivesTheOldValueAndBacksOff(Read how) {
    openDue(config(RED).setHardTimeout(SHORT), how);
    source.holdNextLoad();

    assertThat(read()).isEqualTo(OLD);
    assertThat(read()).isEqualTo(OLD);

    assertThat(statistics().getHardTimeouts()).isOne();
    assertThat(statistics().getLoads()).isOne();
  }

  @Test
  void aValueThatComesAfterTheHardTimeoutIsNotStored() {
    open(config(RED).setHardTimeout(SHORT));
    CompletableFuture<String> late = new CompletableFuture<>();
    assertThatThrownBy(() -> Call.resultOf(cache.getAsync(KEY, key -> late)))
        .isInstanceOf(CacheLoaderException.class);

    late.complete(NEW);

    assertThat(stored()).isNull();
  }

  @Test
  void aHardTimeoutInterruptsTheLoaderAndNoLaterTask() {
    CompletableFuture<Boolean> interruptedAfterwards = new CompletableFuture<>();
    Executor executor =
        task ->
            Call.run(
                () -> {
                  task.run();
                  interruptedAfterwards.complete(Thread.interrupted());
                });
    open(config(RED).setHardTimeout(ofMillis(200)).setRefreshExecutor(executor), Read.LOADER);
    source.answersWith(
        key -> {
          while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
          }
          return NEW;
        });

    assertThatThrownBy(this::read).isInstanceOf(CacheLoaderException.class);

    assertThat(Call.resultOf(interruptedAfterwards)).isFalse();
    assertThat(stored()).isNull();
  }

  @Test
  void aLoadThatNeverLeavesTheQueueTimesOutAndNeverRuns() {
    var executor = new ManualExecutor();
    open(config(RED).setHardTimeout(SHORT).setRefreshExecutor(executor), Read.LOADER);

    assertThatThrownBy(this::read).isInstanceOf(CacheLoaderException.class);
    executor.runAll();

    assertThat(source.loads()).isZero();
  }
}

package io.redcache.contract.features;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.ManualExecutor;
import io.redcache.testing.Read;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** With background refresh not even the refresher waits. */
class BackgroundRefreshTest extends ContractFixture {
  private final ManualExecutor executor = new ManualExecutor();

  static Stream<Arguments> electingModesAndBlockingLoaders() {
    return cross(
        electingModes(), loadingReads().stream().filter(it -> it != Read.ASYNC_LOADER).toList());
  }

  @ParameterizedTest
  @MethodSource("electingModesAndBlockingLoaders")
  void theRefresherGetsTheOldValueAndOneLoadIsQueued(RefreshMode mode, Read how) {
    openDue(background(mode), how);

    assertThat(read()).isEqualTo(OLD);
    assertThat(read()).isEqualTo(OLD);
    assertThat(source.loads()).isZero();
    executor.runAll();

    assertThat(source.loads()).isOne();
    assertThat(read()).isEqualTo(NEW);
    assertThat(statistics().getBackgroundRefreshes()).isOne();
    assertThat(statistics().getHits()).isEqualTo(3);
    assertThat(statistics().getMisses()).isZero();
    assertExpiresAt(clock.seconds() + 100);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void itNeedsNoExecutorFromTheUser(Read how) {
    openDue(config(RED).setBackgroundRefresh(true), how);
    Gate gate = source.holdNextLoad();

    assertThat(read()).isEqualTo(OLD);

    assertThat(gate.awaitArrival().isDaemon()).isTrue();
    gate.open();
    eventually(() -> assertThat(stored()).isEqualTo(NEW));
  }

  @Test
  void aColdKeyStillLoadsOnTheCaller() {
    open(background(RED), Read.LOADER);

    assertThat(read()).isEqualTo(NEW);
    assertThat(statistics().getBackgroundRefreshes()).isZero();
  }

  @Test
  void aFullExecutorPutsTheRefreshOff() {
    openDue(background(RED), Read.READ_THROUGH);
    executor.setFull(true);

    assertThat(read()).isEqualTo(OLD);
    assertThat(statistics().getDeferredRefreshes()).isOne();
    assertThat(statistics().getBackgroundRefreshes()).isZero();

    executor.setFull(false);
    clock.advance(1);
    assertThat(read()).isEqualTo(OLD);
    executor.runAll();
    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void aFailureIsLoggedAndBacksOff() {
    openDue(background(RED), Read.READ_THROUGH);
    source.fails();
    assertThat(read()).isEqualTo(OLD);
    executor.runAll();

    assertThat(read()).isEqualTo(OLD);

    assertThat(executor.queued()).isZero();
    assertThat(statistics().getFailedLoads()).isOne();
    assertLogged();
  }

  @Test
  void aRemovalBeatsAQueuedRefresh() {
    openDue(background(RED), Read.READ_THROUGH);
    assertThat(read()).isEqualTo(OLD);

    cache.remove(KEY);
    executor.runAll();

    assertThat(stored()).isNull();
  }

  @Test
  void getThenPutStillElectsItsCaller() {
    openDue(background(RED));

    assertThat(read()).isEqualTo(NEW);
    assertThat(executor.queued()).isZero();
  }

  private RedCacheConfiguration<String, String> background(RefreshMode mode) {
    return fixedDeadline(mode).setBackgroundRefresh(true).setRefreshExecutor(executor);
  }
}

package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.CLASSIC_RED;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Read;
import io.redcache.testing.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With no value to serve, one caller loads and the others share what happens. */
class SharedLoadTest extends ContractFixture {
  @ParameterizedTest
  @MethodSource("modesAndLoadingReads")
  void waitersShareTheResultEvenIfTheLoadOutlastsALifetime(RefreshMode mode, Read how) {
    open(config(mode).setTimeToLive(ofMillis(400)), how);
    loadsTake(0.6);
    Call<String> first = startHeldRead();
    var waiters = Call.startBlocked(mode == RED ? 9 : 2, this::read);

    assertThat(finish(first)).isEqualTo(NEW);

    assertThat(waiters).extracting(Call::result).containsOnly(NEW);
    assertThat(source.loads()).isOne();
    assertThat(statistics().getLoads()).isOne();
    assertThat(statistics().getSharedLoads()).isEqualTo(waiters.size());
    assertExpiresAt(1);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void waitersShareTheFailure(Read how) {
    open(config(RED), how);
    source.fails();
    List<Call<String>> callers = new ArrayList<>(List.of(startHeldRead()));
    callers.addAll(Call.startBlocked(7, this::read));

    for (Call<String> caller : callers) {
      assertThatThrownBy(() -> finish(caller))
          .isInstanceOf(CacheLoaderException.class)
          .hasRootCauseInstanceOf(Source.Outage.class);
    }
    assertThat(source.loads()).isOne();
    assertThat(statistics().getFailedLoads()).isOne();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void waitersShareAnAbsence(Read how) {
    open(config(RED), how);
    source.answers(null);
    Call<String> first = startHeldRead();
    Call<String> waiter = Call.start(this::read).awaitBlocked();

    assertThat(finish(first)).isNull();
    assertThat(waiter.result()).isNull();
    assertThat(source.loads()).isOne();
    assertThat(cache.estimatedSize()).isZero();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aColdFailureIsNotRemembered(Read how) {
    open(config(RED), how);
    source.fails();
    assertReadFails();

    source.answers(NEW);

    assertThat(read()).isEqualTo(NEW);
  }

  @Test
  void everyKindOfLoadingReadSharesOneLoad() {
    open(config(RED), Read.READ_THROUGH);
    startHeldRead();
    List<Call<String>> waiters =
        loadingReads().stream()
            .map(how -> Call.start(() -> how.from(cache, source, KEY)).awaitBlocked())
            .toList();

    assertThat(waiters).extracting(this::finish).containsOnly(NEW);
    assertThat(source.loads()).isOne();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aReaderJoinsARefreshThatOutlastedTheValue(Read how) {
    openDue(config(RED), how);
    Call<String> refresher = startHeldRead();
    clock.moveTo(101);
    cache.cleanUp();

    Call<String> waiter = Call.start(this::read).awaitBlocked();

    assertThat(finish(refresher)).isEqualTo(NEW);
    assertThat(waiter.result()).isEqualTo(NEW);
    assertThat(source.loads()).isOne();
    assertExpiresAt(201);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void classicRedStillMakesOneLoadAndNobodyElseWaits(Read how) {
    openDue(config(CLASSIC_RED), how);
    startHeldRead();

    assertThat(read()).isEqualTo(OLD);
    assertThat(source.loads()).isOne();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aLoadingReadDoesNotWaitForAPutThatMayNeverCome(Read how) {
    openAged(config(RED).setLeaseTimeout(ofHours(1)), 99);
    assertThat(getElsewhere()).isNull();
    clock.moveTo(100);

    Read loading = how.isReadThrough() ? Read.LOADER : how;
    assertThat(elsewhere(() -> loading.from(cache, source, KEY))).isEqualTo(NEW);
  }

  @Test
  void overlappingBulkReadsLoadEachKeyOnce() {
    open(config(RED), Read.READ_THROUGH_ALL);
    Gate gate = source.holdNextLoad();
    var first = Call.start(() -> cache.getAll(Set.of("a", "b")));
    gate.awaitArrival();

    var second = Call.start(() -> cache.getAll(Set.of("b", "c"))).awaitBlocked();

    assertThat(finish(first)).containsOnlyKeys("a", "b");
    assertThat(second.result()).containsOnlyKeys("b", "c");
    assertThat(source.bulkCalls()).containsExactly(Set.of("a", "b"), Set.of("c"));
  }
}

package io.redcache.contract.protection;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.KeyInspection;
import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import io.redcache.testing.Call;
import io.redcache.testing.Gate;
import io.redcache.testing.Read;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The cap on the loads of one cache in one JVM, cold ones included. */
class LoadCapTest extends ProtectedFixture {
  @ParameterizedTest
  @MethodSource("reads")
  void aSecondKeyWaitsItsTurn(Read how) {
    open(capped(1), how);
    Call<String> first = startHeldRead();
    Call<String> second = Call.start(() -> read("other"));
    eventually(() -> assertThat(statistics().getDelayedLoads()).isOne());
    assertThat(source.loads()).isOne();

    finish(first);

    assertThat(second.result()).isEqualTo(NEW);
  }

  @ParameterizedTest
  @MethodSource("reads")
  void manyKeysNeverPassTheCap(Read how) {
    open(capped(3).setProtection(Protection.FULL), how);
    AtomicInteger running = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    source.answersWith(
        key -> {
          most.accumulateAndGet(running.incrementAndGet(), Math::max);
          LockSupport.parkNanos(200_000);
          running.decrementAndGet();
          return NEW;
        });

    inParallel(
        12,
        thread ->
            IntStream.range(0, 5).forEach(i -> assertThat(read(thread + "-" + i)).isEqualTo(NEW)));

    assertThat(most.get()).isBetween(1, 3);
  }

  @ParameterizedTest
  @MethodSource("reads")
  void aRefreshDoesNotQueueWhileThereIsAValue(Read how) {
    openDue(capped(1), how);
    Call<String> other = startHeldRead("other");

    assertThat(read()).isEqualTo(OLD);

    finish(other);
    assertThat(read()).isEqualTo(NEW);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aLoadWhoseTurnNeverComesFailsAfterThirtySeconds(Read how) {
    open(capped(1), how);
    startHeldRead("other");
    Call<String> waiter = Call.start(this::read);
    eventually(() -> assertThat(statistics().getDelayedLoads()).isOne());

    clock.advance(30);
    cache.cleanUp();

    assertThatThrownBy(waiter::result)
        .isInstanceOf(CacheLoaderException.class)
        .hasMessageContaining("maxConcurrentLoads");
  }

  @Test
  void aCallerThatNeverPutsLosesItsTurnWithItsLease() {
    open(capped(1));
    assertThat(getElsewhere()).isNull();
    Call<String> waiter = Call.start(() -> read("other"));
    eventually(() -> assertThat(statistics().getDelayedLoads()).isOne());

    clock.advance(5);
    cache.cleanUp();

    assertThat(waiter.result()).isEqualTo(NEW);
  }

  @Test
  void aReleaseGivesTheTurnBack() {
    open(capped(1));
    assertThat(cache.get(KEY)).isNull();

    cache.release(KEY);

    assertThat(elsewhere(() -> read("other"))).isEqualTo(NEW);
    assertThat(statistics().getDelayedLoads()).isZero();
  }

  @Test
  void aLoadThatReadsTheCacheNeedsNoSecondTurn() {
    open(capped(1));

    assertThat(cache.get(KEY, key -> cache.get("inner", inner -> NEW))).isEqualTo(NEW);
    assertThat(cache.get("plain")).isNull();
    assertThat(cache.get("nested", inner -> NEW)).isEqualTo(NEW);
    assertThat(statistics().getDelayedLoads()).isZero();
  }

  @Test
  void closingEndsTheWait() {
    open(capped(1), Read.LOADER);
    startHeldRead("other");
    Call<String> waiter = Call.start(this::read).awaitBlocked();

    cache.close();

    assertThatThrownBy(waiter::result).hasMessageContaining("closed");
  }

  private RedCacheConfiguration<String, String> capped(int limit) {
    return config(RED).setMaxConcurrentLoads(limit);
  }

  @ParameterizedTest
  @EnumSource(Protection.class)
  void aCallerThatChecksTwiceGivesItsTurnBackWithItsPut(Protection protection) {
    open(capped(1).setProtection(protection));
    assertThat(cache.get(KEY)).isNull();
    elsewhere(() -> cache.remove(KEY));
    assertThat(cache.get(KEY)).isNull();
    cache.put(KEY, NEW);

    assertATurnIsFree();
  }

  @Test
  void asynchronousMissesOfOneKeyGiveTheirTurnsBackWithTheirPuts() {
    open(capped(2).setProtection(Protection.FULL));
    assertThat(Call.resultOf(cache.getAsync(KEY))).isNull();
    assertThat(Call.resultOf(cache.getAsync(KEY))).isNull();
    cache.put(KEY, NEW);
    cache.put(KEY, NEW);

    assertThat(cache.get("takes the first turn")).isNull();
    assertATurnIsFree();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aLoaderNeedsNoSecondTurnHoweverItReads(Read how) {
    open(capped(1), how);

    assertThat(Call.elsewhere(() -> cache.get("blocking", key -> read()))).isEqualTo(NEW);
    assertThat(statistics().getDelayedLoads()).isZero();
  }

  @Test
  void aLoaderThatReturnsAFutureNeedsNoSecondTurn() {
    open(capped(1));
    var outer =
        cache.getAsync(
            KEY, key -> cache.getAsync("inner", inner -> CompletableFuture.completedFuture(NEW)));

    assertThat(Call.resultOf(outer)).isEqualTo(NEW);
    assertThat(statistics().getDelayedLoads()).isZero();
  }

  private void assertATurnIsFree() {
    Call<String> next = Call.start(() -> read("other"));
    eventually(() -> assertThat(next.isDone() || statistics().getDelayedLoads() > 0).isTrue());
    assertThat(statistics().getDelayedLoads()).isZero();
  }

  @ParameterizedTest
  @MethodSource("plainReads")
  void aCallerKeepsItsLeaseWhileItQueuesAndHasAWholeOneForItsLoad(Read how) {
    open(capped(1).setProtection(Protection.FULL), how);
    Gate other = source.holdNextLoad();
    Call.start(() -> cache.get("other", source::load));
    other.awaitArrival();
    Gate own = source.holdNextLoad();
    Call<String> queued = Call.start(this::read);
    eventually(() -> assertThat(statistics().getDelayedLoads()).isOne());

    cache.remove("other"); // So that the time for which it is held lengthens no lease.
    clock.advance(2);
    eventually(() -> assertThat(cache.inspect(KEY).lease()).isEqualTo(KeyInspection.Lease.CALLER));
    clock.advance(0.9);
    other.open();
    own.awaitArrival();
    clock.advance(0.9);

    assertThat(cache.inspect(KEY).lease()).isEqualTo(KeyInspection.Lease.CALLER);
    assertThat(finish(queued)).isEqualTo(NEW);
    assertThat(stored()).isEqualTo(NEW);
  }
}

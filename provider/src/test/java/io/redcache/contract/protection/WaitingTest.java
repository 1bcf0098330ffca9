package io.redcache.contract.protection;

import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.jcache.Lookup;
import io.redcache.testing.Call;
import io.redcache.testing.Policy;
import io.redcache.testing.Read;
import java.util.stream.IntStream;
import javax.cache.expiry.AccessedExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A read with no value to serve waits for the caller that is loading it. */
class WaitingTest extends ProtectedFixture {
  @ParameterizedTest
  @MethodSource("reads")
  void readersOfAColdKeyShareOneLoad(Read how) {
    open(patient(RED), how);
    Call<String> first = startHeldRead();
    var waiters = Call.startBlocked(3, this::read);

    finish(first);

    assertThat(waiters).extracting(Call::result).containsOnly(NEW);
    assertThat(source.loads()).isOne();
  }

  @ParameterizedTest
  @MethodSource("plainReads")
  void readersWaitForARefreshThatOutlastsTheEntryAndAreServedNothingOld(Read how) {
    openDue(patient(RED), how);
    Call<String> refresher = startHeldRead();
    clock.moveTo(101);
    cache.cleanUp();
    var waiters = Call.startBlocked(3, this::read);

    finish(refresher);

    assertThat(waiters).extracting(Call::result).containsOnly(NEW);
    assertThat(source.loads()).isOne();
  }

  @Test
  void oneLineIsEnoughToMakeAReadWait() {
    open(full(RED));
    // The wait is in real time, and grows with slow loads until it outlasts any stall.
    loadsTake(50);
    IntStream.range(0, 3).forEach(i -> read("slow " + i));
    Lookup<String> first = miss();
    Call<String> waiter = Call.start(() -> cache.get(KEY));
    eventually(() -> assertThat(statistics().getColdKeyWaits()).isOne());

    first.put(NEW, null);

    assertThat(waiter.result()).isEqualTo(NEW);
  }

  @Test
  void aCallerThatSaysNothingIsReplacedAfterASecond() {
    open(full(RED));
    miss();

    clock.moveToJustBefore(1);
    assertThat(isLeased()).isTrue();
    clock.moveTo(1);
    assertThat(isLeased()).isFalse();
  }

  @Test
  void theLeaseGrowsToFitTheSlowestRecentLoadOfAnyKey() {
    open(full(RED));
    loadsTake(4);
    assertThat(read("other")).isEqualTo(NEW);
    miss();

    clock.moveToJustBefore(4 + 6);
    assertThat(isLeased()).isTrue();
    clock.moveTo(4 + 6);
    assertThat(isLeased()).isFalse();
  }

  @Test
  void aRefreshersLeaseEndsSoonAfterTheValueDoes() {
    openAged(full(RED), 99.5);
    miss();

    clock.moveTo(100.5);

    assertThat(isLeased()).isFalse();
  }

  @Test
  void aFutureWaitsWithoutAThread() {
    open(patient(RED));
    Lookup<String> first = miss();
    var waiter = framework().lookUpAsync(KEY);
    eventually(() -> assertThat(statistics().getColdKeyWaits()).isOne());
    assertThat(waiter).isNotDone();

    first.put(NEW, null);

    assertThat(Call.resultOf(waiter).value()).isEqualTo(NEW);
  }

  @Test
  void itGivesWayToModeOff() {
    assertNobodyWaits(full(OFF));
  }

  @Test
  void itGivesWayToAnIdleTimeout() {
    assertNobodyWaits(
        full(RED).setExpiryPolicyFactory(AccessedExpiryPolicy.factoryOf(Policy.seconds(100))));
  }

  @Test
  void itGivesWayToAWaitOfZero() {
    assertNobodyWaits(full(RED).setColdKeyWait(ZERO));
  }

  private void assertNobodyWaits(RedCacheConfiguration<String, String> configuration) {
    open(configuration);

    assertThat(getElsewhere()).isNull();
    assertThat(getElsewhere()).isNull();
    assertThat(statistics().getColdKeyWaits()).isZero();
  }

  @Test
  void fastLoadsOfOtherKeysDoNotShortenTheLeaseAtOnce() {
    open(full(RED));
    loadsTake(4);
    assertThat(read("slow")).isEqualTo(NEW);
    loadsTake(0);
    IntStream.range(0, 30).forEach(i -> read("fast " + i));
    miss();

    clock.moveToJustBefore(4 + 6);
    assertThat(isLeased()).isTrue();
  }

  @Test
  void oneLatePutDoesNotMakeEveryLeaseLong() {
    open(full(RED));
    assertThat(cache.get("not found, and created later")).isNull();
    clock.moveTo(50);
    cache.put("not found, and created later", NEW);
    miss();

    clock.moveTo(50 + 7.5);
    assertThat(isLeased()).isFalse();
  }
}

package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.CLASSIC_RED;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static javax.cache.event.EventType.CREATED;
import static javax.cache.event.EventType.EXPIRED;
import static javax.cache.event.EventType.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Operation;
import io.redcache.testing.Policy;
import io.redcache.testing.Read;
import java.util.List;
import java.util.stream.Stream;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Which writes start a new lifetime under a policy whose updates keep the deadline. */
class RenewalTest extends ContractFixture {
  static Stream<Arguments> earlyModesAndReads() {
    return cross(earlyModes(), reads());
  }

  static List<Operation> updatesOtherThanPuts() {
    return operations(it -> it.writesGiven(OLD) && it != Operation.PUT && it != Operation.PUT_ALL);
  }

  @ParameterizedTest
  @MethodSource("earlyModesAndReads")
  void theWriteAfterAnEarlyMissStartsANewLifetime(RefreshMode mode, Read how) {
    openDue(fixedDeadline(mode), how);
    var events = recordEvents();

    assertThat(read()).isEqualTo(NEW);

    assertThat(events).containsExactly(UPDATED);
    assertThat(statistics().getLateRefreshes()).isZero();
    assertExpiresAt(180);
  }

  @ParameterizedTest
  @MethodSource("earlyModes")
  void itDoesSoAfterARefreshHasFailed(RefreshMode mode) {
    openAged(fixedDeadline(mode), 10);
    source.fails();
    assertThatThrownBy(() -> Call.resultOf(cache.refresh(KEY)))
        .isInstanceOf(CacheLoaderException.class);
    clock.moveTo(80);
    assertThat(getElsewhere()).isNull();

    cache.put(KEY, NEW);

    assertExpiresAt(180);
  }

  @Test
  void aMissWithNoElectionLeavesARunningRefreshItsLease() {
    openDue(fixedDeadline(CLASSIC_RED));
    Gate gate = source.holdNextLoad();
    var refreshed = cache.refresh(KEY);
    gate.awaitArrival();
    assertThat(getElsewhere()).isNull();

    gate.open();

    assertThat(Call.resultOf(refreshed)).isEqualTo(NEW);
    assertThat(stored()).isEqualTo(NEW);
    assertExpiresAt(180);
  }

  @ParameterizedTest
  @MethodSource("earlyModes")
  void itDoesSoFromAnyThreadAndAfterTheLeaseRanOut(RefreshMode mode) {
    openDue(fixedDeadline(mode).setLeaseTimeout(ofSeconds(1)));
    assertThat(getElsewhere()).isNull();
    clock.moveTo(95);
    cache.cleanUp();

    cache.put(KEY, NEW);

    assertExpiresAt(195);
  }

  @ParameterizedTest
  @MethodSource("earlyModes")
  void onlyTheFirstPutAfterAnEarlyMissRenews(RefreshMode mode) {
    openDue(fixedDeadline(mode));
    assertThat(read()).isEqualTo(NEW);
    clock.moveTo(90);

    cache.put(KEY, WRITTEN);

    assertExpiresAt(180);
  }

  @Test
  void theNewLifetimeIsTheOneForCreation() {
    var policy = Policy.created(100).onUpdate(() -> Policy.seconds(7));
    openDue(config(RED).setExpiryPolicyFactory(policy.factory()));

    assertThat(read()).isEqualTo(NEW);

    assertExpiresAt(180);
  }

  @ParameterizedTest
  @MethodSource("modes")
  void aPutThatFollowsNoMissIsAnOrdinaryUpdate(RefreshMode mode) {
    openAged(fixedDeadline(mode), 90);
    draw = 0.99;
    assertThat(cache.get(KEY)).isEqualTo(OLD);

    cache.put(KEY, WRITTEN);

    assertExpiresAt(100);
  }

  @ParameterizedTest
  @MethodSource("updatesOtherThanPuts")
  void anyOtherWriteAfterAnEarlyMissKeepsTheDeadline(Operation update) {
    openDue(fixedDeadline(RED));
    assertThat(getElsewhere()).isNull();

    update.on(cache, KEY);

    assertThat(stored()).isEqualTo(WRITTEN);
    assertExpiresAt(100);
  }

  @ParameterizedTest
  @MethodSource("updatesOtherThanPuts")
  void theRefreshersPutStillRenewsAfterSuchAWrite(Operation update) {
    openDue(fixedDeadline(RED));
    Call<String> refresher = startHeldRead();
    update.on(cache, KEY);

    finish(refresher);

    assertExpiresAt(180);
  }

  @ParameterizedTest
  @MethodSource("creations")
  void aWriteOverAStaleCopyIsACreation(Operation creation) {
    openDue(fixedDeadline(BUSY_LOCK));
    var events = recordEvents();

    creation.on(cache, KEY);

    assertThat(events).containsExactly(EXPIRED, CREATED);
    assertThat(statistics().getExpirations()).isOne();
    assertExpiresAt(210);
  }

  @ParameterizedTest
  @MethodSource("electingModesAndReads")
  void aLifetimeStartsWhenTheLoadEnds(RefreshMode mode, Read how) {
    openDue(fixedDeadline(mode), how);
    loadsTake(7);

    assertThat(read()).isEqualTo(NEW);

    assertThat(statistics().getTotalLoadTimeNanos())
        .isEqualTo(how.isLoading() ? SECONDS.toNanos(7) : 0);
    assertExpiresAt(clock.seconds() + 100);
  }
}

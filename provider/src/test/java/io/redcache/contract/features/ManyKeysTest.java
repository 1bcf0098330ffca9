package io.redcache.contract.features;

import static io.redcache.RefreshMode.CLASSIC_RED;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static io.redcache.testing.Values.entries;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jitter and the cap spread the refreshes of keys that were written together. */
class ManyKeysTest extends ContractFixture {
  @ParameterizedTest
  @MethodSource("modes")
  void jitterShortensALifetimeByItsDraw(RefreshMode mode) {
    open(config(mode).setLifetimeJitter(0.25));
    draw = 0.5;

    cache.put(KEY, OLD);

    assertThat(statistics().getJitteredLifetimes()).isOne();
    assertExpiresAt(87.5);
  }

  @Test
  void aDrawOfZeroLeavesTheLifetimeWhole() {
    open(config(OFF).setLifetimeJitter(0.25));

    cache.put(KEY, OLD);

    assertThat(statistics().getJitteredLifetimes()).isZero();
    assertExpiresAt(100);
  }

  @Test
  void jitterSpreadsDeadlinesEvenlyAndNeverLengthens() {
    open(config(OFF).setLifetimeJitter(0.2).setRandomSource(new Random(107)::nextDouble));
    cache.putAll(entries(400));

    clock.moveToJustBefore(80);
    assertThat(Operation.contents(cache)).hasSize(400);
    clock.moveTo(90);
    assertThat(Operation.contents(cache)).hasSizeBetween(160, 240);
    clock.moveTo(100);
    assertThat(Operation.contents(cache)).isEmpty();
  }

  @Test
  void jitterLeavesEternalEntriesAndKeptDeadlinesAlone() {
    draw = 0.5;
    openAged(fixedDeadline(RED).setLifetimeJitter(1), 10);
    cache.put(KEY, WRITTEN);
    assertExpiresAt(50);

    openAged(config(RED).setExpiryPolicyFactory(null).setLifetimeJitter(1), 9e9);
    assertThat(cache.get(KEY)).isEqualTo(OLD);
    assertThat(statistics().getJitteredLifetimes()).isZero();
  }

  @ParameterizedTest
  @MethodSource("electingModesAndReads")
  void pastTheCapReadsHitUntilARefreshEnds(RefreshMode mode, Read how) {
    openWithDueKeys(config(mode).setMaxConcurrentRefreshes(2), how);
    var running = List.of(startHeldRead("key-0"), startHeldRead("key-1"));

    assertThat(read("key-2")).isEqualTo(OLD);
    assertThat(statistics().getDeferredRefreshes()).isOne();
    assertThat(read("cold")).as("a key with no value is never held back").isEqualTo(NEW);

    running.forEach(this::finish);
    assertThat(read("key-2")).isEqualTo(NEW);
  }

  @Test
  void withNoElectionTheCapCountsKeysAndNotReaders() {
    openWithDueKeys(config(CLASSIC_RED).setMaxConcurrentRefreshes(1), Read.GET_THEN_PUT);

    assertThat(elsewhere(() -> cache.get("key-0"))).isNull();
    assertThat(elsewhere(() -> cache.get("key-0"))).isNull();
    assertThat(cache.get("key-1")).isEqualTo(OLD);

    cache.put("key-0", NEW);
    assertThat(cache.get("key-1")).isNull();
  }

  @Test
  void aBidThatLosesToAWriteGivesItsPlaceBack() {
    var armed = new AtomicBoolean();
    var configuration = config(RED).setMaxConcurrentRefreshes(1);
    // A read draws after it has seen the entry and before it bids.
    configuration.setRandomSource(
        () -> {
          if (armed.getAndSet(false)) {
            assertThat(elsewhere(() -> cache.replace("key-0", NEW))).isTrue();
          }
          return 0;
        });
    openWithDueKeys(configuration, Read.GET_THEN_PUT);
    armed.set(true);

    assertThat(cache.get("key-0")).isNotNull();

    assertThat(cache.get("key-1")).isNull();
  }

  @Test
  void anAbandonedLeaseGivesItsPlaceBack() {
    openWithDueKeys(config(RED).setMaxConcurrentRefreshes(1), Read.GET_THEN_PUT);
    assertThat(cache.get("key-0")).isNull();
    assertThat(cache.get("key-1")).isEqualTo(OLD);

    clock.advance(5);
    cache.cleanUp();

    assertThat(cache.get("key-1")).isNull();
  }

  @ParameterizedTest
  @MethodSource("changes")
  void aChangeOfTheKeyGivesItsPlaceBack(Operation change) {
    openWithDueKeys(
        config(RED).setMaxConcurrentRefreshes(1).setLeaseTimeout(ofHours(1)), Read.GET_THEN_PUT);
    assertThat(cache.get("key-0")).isNull();

    change.on(cache, "key-0");
    cache.put(KEY, OLD);
    clock.advance(80);

    assertThat(cache.get(KEY)).isNull();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aFailedLoadGivesItsPlaceBack(Read how) {
    openWithDueKeys(config(RED).setMaxConcurrentRefreshes(1), how);
    source.fails();
    assertThat(read("key-0")).isEqualTo(OLD);

    source.answers(NEW);

    assertThat(read("key-1")).isEqualTo(NEW);
  }

  @Test
  void theCapHoldsWithinOneBulkRead() {
    openWithDueKeys(config(RED).setMaxConcurrentRefreshes(2), Read.READ_THROUGH_ALL);

    assertThat(cache.getAll(entries(3).keySet()).values()).containsExactlyInAnyOrder(NEW, NEW, OLD);
  }

  private void openWithDueKeys(RedCacheConfiguration<String, String> configuration, Read how) {
    openDue(configuration, how);
    cache.putAll(entries(3));
    clock.advance(clock.seconds());
  }
}

package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A refresher that never writes is replaced, in time and by one caller. */
class LeaseTest extends ContractFixture {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      textBlock =
          """
          # rule,                       mode,      lifetime, maxStale, elected at, lease
          half the time left,           RED,       100,      0,        92,         4
          at most five seconds,         RED,       100,      0,        80,         5
          an eighth of the window,      RED,       100,      0,        96,         3.125
          an eighth beats five seconds, RED,       1000,     0,        800,        31.25
          stale time is time left,      RED,       10,       6,        8,          4
          half the stale time left,     BUSY_LOCK, 100,      8,        102,        3
          an eighth of the stale time,  BUSY_LOCK, 100,      100,      110,        12.5
          """)
  void theDefaultLeaseLeavesTimeForAnotherTry(
      String rule, RefreshMode mode, int lifetime, int maxStale, double age, double lease) {
    openAged(config(mode).setTimeToLive(ofSeconds(lifetime)).setMaxStale(ofSeconds(maxStale)), age);

    assertLeaseLasts(lease);
  }

  @ParameterizedTest
  @MethodSource("electingModes")
  void aSetTimeoutReplacesTheDefault(RefreshMode mode) {
    openDue(config(mode).setLeaseTimeout(ofSeconds(17)));

    assertLeaseLasts(17);
  }

  @ParameterizedTest
  @EnumSource(names = {"GET_THEN_PUT", "GET_ALL_THEN_PUT_ALL", "LOADER", "BULK_LOADER"})
  void theDefaultLeaseOutlastsTheLastLoadByHalf(Read how) {
    openDue(config(RED), how);
    loadsTake(Math.scalb(1e-9, 32)); // About 4.3 s, and exact however it is rounded for storage.
    assertThat(read()).isEqualTo(NEW);
    clock.advance(80);

    assertLeaseLasts(1.5 * Math.scalb(1e-9, 32));
  }

  @ParameterizedTest
  @MethodSource("electingModesAndLoadingReads")
  void aLoadThatTheCacheRunsKeepsItsLease(RefreshMode mode, Read how) {
    openDue(config(mode).setLeaseTimeout(ofSeconds(1)), how);
    Call<String> refresher = startHeldRead();

    clock.advance(15);
    cache.cleanUp();

    assertThat(read()).isEqualTo(OLD);
    assertThat(getElsewhere()).isEqualTo(OLD);
    assertThat(finish(refresher)).isEqualTo(NEW);
    assertThat(source.loads()).isOne();
    assertThat(statistics().getExpiredLeases()).isZero();
  }

  @ParameterizedTest
  @MethodSource("changes")
  void anyWriteOrRemovalEndsTheLease(Operation change) {
    openDue(config(RED).setLeaseTimeout(ofHours(1)));
    assertThat(getElsewhere()).isNull();

    change.on(cache, KEY);
    cache.putIfAbsent(KEY, WRITTEN);
    clock.advance(80);

    assertThat(getElsewhere()).isNull();
    assertThat(statistics().getExpiredLeases()).isZero();
  }

  @Test
  void aFailedConditionalWriteLeavesTheLease() {
    openDue(config(RED));
    assertThat(getElsewhere()).isNull();

    assertThat(cache.putIfAbsent(KEY, WRITTEN)).isFalse();
    assertThat(cache.replace(KEY, "something else", WRITTEN)).isFalse();
    assertThat(cache.remove(KEY, "something else")).isFalse();

    assertThat(getElsewhere()).isEqualTo(OLD);
  }

  /** A read every 5 ms, a lifetime of 2 s, and a load of 100 ms. */
  @ParameterizedTest
  @MethodSource("electingModes")
  void aFirstRefresherThatNeverWritesCausesNoStampede(RefreshMode mode) {
    var configuration = config(mode).setTimeToLive(ofSeconds(2));
    openAged(configuration.setRandomSource(new Random(107)::nextDouble), 1.4);
    List<Double> misses = new ArrayList<>();

    while (clock.seconds() < 4 && (misses.size() < 2 || clock.seconds() < misses.get(1) + 0.1)) {
      if (getElsewhere() == null) {
        misses.add(clock.seconds());
      }
      clock.advance(0.005);
    }

    assertThat(misses).hasSizeBetween(2, 3);
    assertThat(clock.seconds())
        .as("when the second refresher writes")
        .isLessThan(mode == BUSY_LOCK ? 4 : 2);
  }

  private void assertLeaseLasts(double seconds) {
    double end = clock.seconds() + seconds;
    assertThat(getElsewhere()).as("the refresher's read").isNull();

    clock.moveToJustBefore(end);
    assertThat(getElsewhere()).as("a read under the lease").isNotNull();
    assertThat(statistics().getExpiredLeases()).isZero();

    clock.moveTo(end);
    assertThat(getElsewhere()).as("the next refresher's read").isNull();
    assertThat(getElsewhere()).as("a read under the next lease").isNotNull();
    assertThat(statistics().getExpiredLeases()).isOne();
  }
}

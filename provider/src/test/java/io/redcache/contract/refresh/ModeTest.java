package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.entries;
import static io.redcache.testing.Values.keys;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Read;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Who hits and who misses at each age, and what that leaves behind. */
class ModeTest extends ContractFixture {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # mode,      maxStale, age,          first hits, second hits
          RED,         ,         75,           true,       true
          RED,         ,         75.000000001, false,      true
          RED,         ,         99.999999999, false,      true
          RED,         ,         100,          false,      false
          RED,         30,       100,          false,      true
          RED,         30,       130,          false,      false
          BUSY_LOCK,   ,         99.999999999, true,       true
          BUSY_LOCK,   ,         100,          false,      true
          BUSY_LOCK,   ,         199.99999999, false,      true
          BUSY_LOCK,   ,         200,          false,      false
          BUSY_LOCK,   0,        100,          false,      false
          BUSY_LOCK,   300,      399,          false,      true
          ADAPTIVE,    ,         74,           true,       true
          ADAPTIVE,    ,         76,           false,      true
          ADAPTIVE,    ,         100,          false,      false
          ADAPTIVE,    30,       129,          false,      true
          CLASSIC_RED, ,         75,           true,       true
          CLASSIC_RED, ,         76,           false,      false
          CLASSIC_RED, ,         100,          false,      false
          CLASSIC_RED, 30,       129,          false,      true
          OFF,         ,         99.999999999, true,       true
          OFF,         ,         100,          false,      false
          """)
  void twoReadersGetWhatTheModePromises(
      RefreshMode mode, Integer maxStale, double age, boolean firstHits, boolean secondHits) {
    var configuration = config(mode);
    if (maxStale != null) {
      configuration.setMaxStale(ofSeconds(maxStale));
    }
    open(configuration);
    cache.putAll(Map.of(KEY, OLD, "bulk", OLD));
    clock.moveTo(age);

    for (boolean hits : List.of(firstHits, secondHits)) {
      assertThat(getElsewhere()).isEqualTo(hits ? OLD : null);
      assertThat(elsewhere(() -> cache.getAll(Set.of("bulk")))).hasSize(hits ? 1 : 0);
    }
  }

  @Test
  void aPlainConfigurationGetsRedAtThreeQuarters() {
    cache = caches.create(new MutableConfiguration<>());

    @SuppressWarnings("unchecked") // JCache asks for a raw class.
    RedCacheConfiguration<?, ?> actual = cache.getConfiguration(RedCacheConfiguration.class);
    assertThat(actual.getRefreshMode()).isEqualTo(RED);
    assertThat(actual.getDropThreshold()).isEqualTo(0.75);
  }

  @ParameterizedTest
  @MethodSource("earlyModes")
  void anEarlyMissLeavesTheEntryAndFiresNothing(RefreshMode mode) {
    openDue(config(mode));
    var events = recordEvents();

    assertThat(getElsewhere()).isNull();

    assertThat(statistics().getMisses()).isOne();
    assertThat(statistics().getEarlyMisses()).isOne();
    assertThat(statistics().getHits()).isZero();
    assertThat(events).isEmpty();
    assertThat(stored()).isEqualTo(OLD);
    assertExpiresAt(100);
  }

  @ParameterizedTest
  @MethodSource("reads")
  void aStaleServeCountsAsAHit(Read how) {
    openDue(config(BUSY_LOCK), how);
    startHeldRead();

    assertThat(read()).isEqualTo(OLD);

    assertThat(statistics().getHits()).isOne();
    assertThat(statistics().getStaleServes()).isOne();
    assertThat(statistics().getStaleOnErrorServes()).isZero();
    assertThat(statistics().getEarlyMisses()).isZero();
  }

  @ParameterizedTest
  @MethodSource("electingModesAndReads")
  void oneCallerRefreshesWhileTheOthersGoOnReading(RefreshMode mode, Read how) {
    openDue(config(mode), how);
    Call<String> refresher = startHeldRead();

    inParallel(4, thread -> assertThat(read()).isEqualTo(OLD));

    assertThat(finish(refresher)).isEqualTo(NEW);
    assertThat(read()).isEqualTo(NEW);
    assertThat(source.loads()).isOne();
    assertThat(statistics().getHits()).isEqualTo(5);
    assertThat(statistics().getMisses()).isOne();
    assertThat(statistics().getEarlyMisses()).isEqualTo(mode == BUSY_LOCK ? 0 : 1);
    assertThat(statistics().getStaleServes()).isEqualTo(mode == BUSY_LOCK ? 4 : 0);
    assertThat(statistics().getLoads()).isEqualTo(how.isLoading() ? 1 : 0);
    assertThat(statistics().getPuts()).isEqualTo(how.isLoading() ? 1 : 2);
    assertThat(logs.messages()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("electingModes")
  void readersThatArriveTogetherElectExactlyOne(RefreshMode mode) {
    int keys = scaled(500);
    openDue(config(mode));
    cache.putAll(entries(keys));
    clock.advance(clock.seconds());
    Queue<String> missed = new ConcurrentLinkedQueue<>();

    inParallel(
        4,
        thread -> keys(keys).stream().filter(key -> cache.get(key) == null).forEach(missed::add));

    assertThat(missed).containsExactlyInAnyOrderElementsOf(keys(keys));
  }

  @Test
  void redServesNothingPastExpiryEvenWhileALeaseRuns() {
    openAged(config(RED).setLeaseTimeout(ofSeconds(60)), 99);
    assertThat(getElsewhere()).isNull();

    clock.moveTo(100);

    assertThat(getElsewhere()).isNull();
    assertThat(statistics().getStaleServes()).isZero();
  }

  @Test
  void oneBulkReadTreatsEachKeyByItsOwnAge() {
    open(config(RED), Read.READ_THROUGH_ALL);
    cache.put("expired", OLD);
    clock.moveTo(30);
    cache.put("due", OLD);
    clock.moveTo(110);
    cache.put("fresh", OLD);

    assertThat(cache.getAll(Set.of("expired", "due", "fresh", "cold")))
        .isEqualTo(Map.of("expired", NEW, "due", NEW, "fresh", OLD, "cold", NEW));
    assertThat(source.bulkCalls()).containsExactly(Set.of("expired", "due", "cold"));
  }
}

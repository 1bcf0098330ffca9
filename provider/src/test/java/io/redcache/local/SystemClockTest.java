package io.redcache.local;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.entries;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static javax.cache.event.EventType.EXPIRED;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.CacheFixture;
import java.lang.management.ManagementFactory;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a fake clock cannot show. Each check allows for any delay of the test's own thread. */
class SystemClockTest extends CacheFixture {
  @Test
  void anUnreadEntryIsReclaimedWithNoCallAtAll() {
    cache = caches.create(onTheSystemClock(BUSY_LOCK, 100));
    var events = recordEvents();
    long start = System.nanoTime();

    cache.putAll(entries(100));

    eventually(() -> assertThat(events).filteredOn(EXPIRED::equals).hasSize(100));
    assertThat(ofNanos(System.nanoTime() - start)).isGreaterThan(ofMillis(200));
    assertThat(cache.estimatedSize()).isZero();
  }

  /** A second of the cache's time is what counts, and the machine's load cannot stretch it. */
  @ParameterizedTest
  @ValueSource(ints = {1, 100, 3_600, 86_400 * 400})
  void housekeepingReclaimsWithinASecondWhateverTheLifetime(int lifetime) {
    openAged(config(RED).setTimeToLive(ofSeconds(lifetime)), lifetime - 0.01);
    cache.cleanUp();
    assertThat(cache.estimatedSize()).isOne();

    clock.moveTo(lifetime + 0.75);

    eventually(() -> assertThat(cache.estimatedSize()).isZero());
  }

  @Test
  void noValueIsServedPastItsLifetime() {
    cache = caches.create(onTheSystemClock(OFF, 30));

    for (int round = 0; round < 10; round++) {
      cache.put(KEY, OLD);
      long latestExpiry = System.nanoTime() + MILLISECONDS.toNanos(30);
      for (long began = System.nanoTime(); cache.get(KEY) != null; began = System.nanoTime()) {
        assertThat(began - latestExpiry).isNegative();
      }
    }
  }

  @Test
  void noValueExpiresBeforeItsLifetime() {
    cache = caches.create(onTheSystemClock(OFF, 30));

    for (int round = 0; round < 10; round++) {
      long start = System.nanoTime();
      cache.put(KEY, OLD);
      eventually(() -> assertThat(cache.containsKey(KEY)).isFalse());
      assertThat(ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(30));
    }
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "false, true", "true, true"})
  void aFreshHitAllocatesNothing(boolean bounded, boolean statistics) {
    var configuration = onTheSystemClock(RED, 3_600_000).setStatisticsEnabled(statistics);
    cache = caches.create(bounded ? configuration.setMaximumSize(100) : configuration);
    cache.put(KEY, OLD);
    int hits = 10_000;

    // The JVM links and loads classes on this thread when it likes, but not in every round.
    long least = LongStream.generate(() -> bytesAllocatedBy(hits)).limit(3).min().orElseThrow();

    // One object in every other hit would be eight times this.
    assertThat(least).isLessThan(hits);
  }

  private long bytesAllocatedBy(int hits) {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    Function<String, String> loader = source::load;
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < hits; i++) {
      Objects.requireNonNull(i % 2 == 0 ? cache.get(KEY) : cache.get(KEY, loader));
    }
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  private static RedCacheConfiguration<String, String> onTheSystemClock(
      RefreshMode mode, int millis) {
    return new RedCacheConfiguration<String, String>()
        .setRefreshMode(mode)
        .setTimeToLive(ofMillis(millis));
  }
}

package io.redcache.local;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static io.redcache.testing.Values.entries;
import static io.redcache.testing.Values.keys;
import static java.time.Duration.ofHours;
import static javax.cache.event.EventType.CREATED;
import static javax.cache.event.EventType.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.testing.CacheFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import io.redcache.testing.Writer;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The size limit is exact, and keeps what is read. */
class EvictionTest extends CacheFixture {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 10, 1_000})
  void theCacheFillsToItsLimitAndNoFurther(int limit) {
    open(config(RED).setMaximumSize(limit));
    var events = recordEvents();

    cache.putAll(entries(limit));
    assertThat(statistics().getEvictions()).isZero();
    for (String key : keys(3 * limit)) {
      cache.put(key, WRITTEN);
      assertThat(cache.get(key)).as("what was just written").isEqualTo(WRITTEN);
    }
    cache.cleanUp();

    assertThat(Operation.contents(cache)).hasSize(limit);
    assertThat(cache.estimatedSize()).isEqualTo(limit);
    assertThat(statistics().getEvictions()).isEqualTo(2L * limit);
    assertThat(events).containsOnly(CREATED, UPDATED);
  }

  @Test
  void aScanDoesNotFlushEntriesThatAreRead() {
    open(config(RED).setMaximumSize(1_000));
    for (int pass = 0; pass < 4; pass++) {
      keys(500).forEach(this::read);
    }

    IntStream.range(0, 5_000).forEach(i -> read("scanned-" + i));

    assertThat(keys(500).stream().filter(cache::containsKey).count()).isGreaterThan(475);
  }

  @Test
  void aNewWorkingSetDisplacesAnOldOne() {
    open(config(RED).setMaximumSize(1_000));
    for (String set : List.of("old-", "new-")) {
      for (int pass = 0; pass < 20; pass++) {
        keys(900).forEach(key -> read(set + key));
      }
    }

    assertThat(keys(900).stream().filter(key -> cache.containsKey("new-" + key)).count())
        .isGreaterThan(850);
  }

  @ParameterizedTest
  @MethodSource("removals")
  void removedEntriesGiveTheirRoomBack(Operation removal) {
    open(config(RED).setMaximumSize(100));

    for (int round = 0; round < 3; round++) {
      String prefix = round + "-";
      keys(100).forEach(key -> cache.put(prefix + key, OLD));
      keys(100).forEach(key -> removal.on(cache, prefix + key));
    }

    assertThat(statistics().getEvictions()).isZero();
  }

  @Test
  void cachedAbsencesCountTowardsTheLimit() {
    open(config(RED).setMaximumSize(10).setNegativeTimeToLive(ofHours(1)), Read.LOADER);
    source.answers(null);

    keys(1_000).forEach(this::read);
    cache.cleanUp();

    assertThat(cache.estimatedSize()).isEqualTo(10);
  }

  @Test
  void anEvictedEntryIsNeverServedStaleAndNeverReachesTheWriter() {
    Writer writer = new Writer();
    openDue(writer.behind(config(BUSY_LOCK)).setMaximumSize(1));
    assertThat(getElsewhere()).isNull();

    for (String key : keys(10)) {
      cache.put(key, WRITTEN);
      IntStream.range(0, 5).forEach(i -> cache.get(key));
    }

    assertThat(getElsewhere()).isNull();
    assertThat(writer.records()).hasSize(11);
  }

  @Test
  void theLimitHoldsAfterRacingWritesLoadsAndRemovals() {
    open(config(RED).setMaximumSize(64), Read.LOADER);
    List<String> keys = keys(500);

    inParallel(
        4,
        thread -> {
          Random random = new Random(thread);
          for (int i = 0; i < 20_000; i++) {
            String key = keys.get(random.nextInt(keys.size()));
            switch (random.nextInt(4)) {
              case 0 -> cache.remove(key);
              case 1 -> assertThat(read(key)).isEqualTo(NEW);
              default -> cache.put(key, NEW);
            }
          }
        });
    keys(64).forEach(key -> cache.put("last-" + key, NEW));
    cache.cleanUp();

    assertThat(Operation.contents(cache)).hasSize(64);
    assertThat(cache.estimatedSize()).isEqualTo(64);
  }

  @ParameterizedTest
  @ValueSource(ints = {1_200, 2_000, 4_000})
  void aLoopLargerThanTheCacheHitsOnMostOfWhatFitsEvenAfterAnotherLoop(int length) {
    open(config(RED).setMaximumSize(1_000));
    for (String loop : List.of("first-", "second-")) {
      IntStream.range(0, 15 * length).forEach(i -> read(loop + i % length));

      assertThat(hitsOf(() -> IntStream.range(0, length).forEach(i -> read(loop + i))))
          .isGreaterThan(850);
    }
  }

  @Test
  void keysThatAreReadOnceMoreSoonAfterTheirFirstReadHit() {
    open(config(RED).setMaximumSize(1_000));
    IntConsumer step = i -> List.of(i, i - 250).forEach(key -> read("key-" + key));
    IntStream.range(0, 30_000).forEach(step);

    assertThat(hitsOf(() -> IntStream.range(30_000, 31_000).forEach(step))).isGreaterThan(850);
  }

  @Test
  void aLargeLimitHoldsAfterWritersHaveMetAndBatchedTheirWork() {
    open(config(RED).setMaximumSize(10_000));

    inParallel(
        4, thread -> IntStream.range(0, 30_000).forEach(i -> cache.put(thread + "-" + i, NEW)));
    cache.cleanUp();

    assertThat(Operation.contents(cache)).hasSize(10_000);
    clock.advance(101);
    cache.cleanUp();
    assertThat(cache.estimatedSize()).isZero();
  }

  private long hitsOf(Runnable reads) {
    long before = statistics().getHits();
    reads.run();
    return statistics().getHits() - before;
  }
}

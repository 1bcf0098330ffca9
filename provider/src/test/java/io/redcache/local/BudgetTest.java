package io.redcache.local;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCacheConfiguration;
import io.redcache.Weigher;
import io.redcache.testing.Box;
import io.redcache.testing.CacheFixture;
import io.redcache.testing.Operation;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A budget bounds the entries' weight or bytes as a size limit bounds their number. */
class BudgetTest extends CacheFixture {
  private static final Weigher<String, String> LENGTH = (key, value) -> value.length();

  @ParameterizedTest
  @ValueSource(ints = {20, 1_000, 50_000})
  void theWeightNeverPassesTheBudgetAndTheLatestWriteIsKept(int budget) {
    open(config(RED).setMaximumWeight(budget, LENGTH));
    Random random = new Random(budget);

    for (int write = 0; write < 3_000; write++) {
      String key = "key-" + random.nextInt(200);
      String value = "x".repeat(1 + random.nextInt(random.nextInt(10) == 0 ? budget : budget / 10));
      cache.put(key, value);

      assertThat(cache.get(key)).isEqualTo(value);
      assertThat(weight()).isLessThanOrEqualTo(budget);
    }
  }

  @ParameterizedTest
  @MethodSource("updates")
  void everyUpdateReweighsItsEntry(Operation write) {
    open(config(RED).setMaximumWeight(100, (key, value) -> value.equals(OLD) ? 1 : 60));
    cache.put(KEY, OLD);
    keys(99).forEach(key -> cache.put(key, OLD));

    write.on(cache, KEY);

    assertThat(cache.estimatedSize()).isEqualTo(OLD.equals(stored()) ? 100 : 41);
  }

  @Test
  void aLighterValueGivesItsRoomBack() {
    open(config(RED).setMaximumWeight(100, LENGTH));
    cache.put(KEY, "x".repeat(100));
    cache.put(KEY, "x");

    keys(99).forEach(key -> cache.put(key, "x"));

    assertThat(statistics().getEvictions()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"too heavy", "negative", "throws"})
  void anEntryThatCannotBeHeldIsDroppedWithTheOldValueAndFlushesNothing(String fault) {
    open(
        config(RED)
            .setMaximumWeight(
                100,
                (key, value) ->
                    value.equals(OLD)
                        ? 1
                        : switch (fault) {
                          case "too heavy" -> 101;
                          case "negative" -> -1;
                          default -> throw new IllegalStateException("Broken");
                        }));
    keys(99).forEach(key -> cache.put(key, OLD));
    cache.put(KEY, OLD);

    cache.put(KEY, NEW);
    cache.putAll(Map.of("bulk", NEW));
    assertThat(cache.get("loaded", key -> NEW)).isEqualTo(NEW);

    assertThat(Operation.contents(cache)).containsOnlyKeys(keys(99));
    assertThat(statistics().getEvictions()).isEqualTo(3);
    assertThat(logs.messages())
        .filteredOn(line -> line.contains("weigher") && line.contains(cache.getName()))
        .hasSizeBetween(fault.equals("too heavy") ? 0 : 1, 3);
  }

  @Test
  void anEntryThatALoweredBudgetCannotHoldFlushesNothing() {
    open(config(RED).setMaximumBytes(100_000));
    keys(20).forEach(key -> cache.put(key, OLD));
    cache.put(KEY, "x".repeat(50_000));

    cache.reconfigure(Map.of("max-bytes", "10000"));

    assertThat(Operation.contents(cache)).containsOnlyKeys(keys(20));
  }

  @Test
  void weightlessEntriesAndAbsencesAreBoundedToo() {
    open(config(RED).setMaximumWeight(10, LENGTH).setNegativeTimeToLive(Duration.ofHours(1)));

    keys(100).forEach(key -> cache.get(key, unused -> key.hashCode() % 2 == 0 ? "" : null));

    assertThat(cache.estimatedSize()).isEqualTo(10);
  }

  @Test
  void aBudgetEvictsAsWellAsACount() {
    assertThat(hitsOnALoop(config(RED).setMaximumWeight(500L * NEW.length(), LENGTH)))
        .isGreaterThan(hitsOnALoop(config(RED).setMaximumSize(500)) * 95 / 100);
  }

  @Test
  void theBudgetHoldsAfterRacingWrites() {
    open(config(RED).setMaximumWeight(1_000, LENGTH));

    inParallel(
        4,
        thread -> {
          Random random = new Random(thread);
          for (int i = 0; i < 10_000; i++) {
            String key = "key-" + random.nextInt(100);
            if (random.nextInt(5) == 0) {
              cache.remove(key);
            } else {
              cache.put(key, "x".repeat(random.nextInt(50) == 0 ? 2_000 : 1 + random.nextInt(50)));
            }
          }
        });
    cache.cleanUp();
    assertThat(weight()).isLessThanOrEqualTo(1_000);

    cache.clear();
    keys(1_000).forEach(key -> cache.put(key, "x"));
    assertThat(cache.estimatedSize()).isEqualTo(1_000);
  }

  @ParameterizedTest
  @MethodSource("tenKilobytes")
  void bytesAreCountedWhereverTheyAreKnown(Object value, boolean byValue) {
    var objects =
        caches.create(
            new RedCacheConfiguration<>().setStoreByValue(byValue).setMaximumBytes(1_000_000));

    keys(300).forEach(key -> objects.put(key, value));

    assertThat(objects.estimatedSize()).isBetween(95L, 99L);
  }

  @Test
  void aValueOfUnknownSizeIsRefusedWithTheRemedy() {
    var objects =
        caches.create(new RedCacheConfiguration<>().setStoreByValue(false).setMaximumBytes(1_000));
    var boxes =
        new RedCacheConfiguration<String, Box>()
            .setTypes(String.class, Box.class)
            .setStoreByValue(false)
            .setMaximumBytes(1_000);

    assertThatThrownBy(() -> objects.put(KEY, new Box(1)))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll(objects.getName(), "max-bytes", "Weigher");
    assertThatThrownBy(() -> caches.create(boxes)).hasMessageContainingAll("max-bytes", "Weigher");
  }

  static Stream<Arguments> tenKilobytes() {
    return Stream.of(
        Arguments.of("x".repeat(10_000), false),
        Arguments.of("\u20ac".repeat(5_000), true),
        Arguments.of(new byte[10_000], false),
        Arguments.of(new long[1_250], true),
        Arguments.of(new Page("x".repeat(10_000)), true));
  }

  private record Page(String text) implements Serializable {}

  private long hitsOnALoop(RedCacheConfiguration<String, String> configuration) {
    open(configuration);
    IntStream.range(0, 20_000).forEach(i -> read("key-" + i % 1_000));
    return statistics().getHits();
  }

  private int weight() {
    return Operation.contents(cache).values().stream().mapToInt(String::length).sum();
  }
}

package io.redcache.local;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.inParallel;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.testing.CacheFixture;
import io.redcache.testing.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;

/** The store's own hash table, under collisions and while it grows. */
class TableTest extends CacheFixture {
  @Test
  void thousandsOfKeysWithOneHashStayApart() {
    List<String> keys = List.of("");
    for (int doubling = 0; doubling < 12; doubling++) {
      keys = keys.stream().flatMap(key -> Stream.of(key + "Aa", key + "BB")).toList();
    }
    assertThat(keys).hasSize(4_096).map(String::hashCode).containsOnly(keys.get(0).hashCode());
    open(config(RED));

    keys.forEach(key -> cache.put(key, key));
    assertThat(keys.subList(0, 2_048)).allMatch(cache::remove);

    assertThat(keys.subList(0, 2_048)).noneMatch(cache::containsKey);
    assertThat(keys.subList(2_048, 4_096)).allMatch(key -> key.equals(cache.get(key)));
    assertThat(Operation.contents(cache)).hasSize(2_048);
  }

  @Test
  void growthLosesNoWriteAndHidesNoKeyFromReadersOrIterators() {
    int each = 50_000;
    RedCache<Integer, Integer> numbers = caches.create(new RedCacheConfiguration<>());
    List<Integer> steady = IntStream.rangeClosed(-200, -1).boxed().toList();
    steady.forEach(key -> numbers.put(key, key));
    AtomicInteger writing = new AtomicInteger(2);

    inParallel(
        4,
        thread -> {
          if (thread < 2) {
            try {
              IntStream.range(0, each).forEach(i -> putAndChurn(numbers, 2 * i + thread));
            } finally {
              writing.decrementAndGet();
            }
          }
          while (thread == 2 && writing.get() > 0) {
            assertThat(steady).allMatch(key -> key.equals(numbers.get(key)));
          }
          while (thread == 3 && writing.get() > 0) {
            Set<Integer> seen = new HashSet<>();
            numbers.forEach(entry -> assertThat(seen.add(entry.getKey())).isTrue());
            assertThat(steady).allMatch(seen::contains);
          }
        });

    assertThat(
            IntStream.range(0, 2 * each).filter(key -> numbers.containsKey(key) == (key % 3 == 0)))
        .isEmpty();
    assertThat(numbers.estimatedSize()).isEqualTo(Operation.contents(numbers).size());
  }

  private static void putAndChurn(Cache<Integer, Integer> numbers, int key) {
    numbers.put(key, key);
    assertThat(key % 3 == 0 ? numbers.getAndRemove(key) : numbers.get(key)).isEqualTo(key);
  }
}

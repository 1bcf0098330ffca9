package io.redcache.contract.protection;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.inParallel;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntrySettings;
import io.redcache.internal.jcache.Lookup;
import io.redcache.testing.Call;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Threads read and change a backend whose values are version numbers, in every style at once. */
class VersionedBackendTest extends ProtectedFixture {
  private static final int THREADS = 6;
  private static final int KEYS = 3;

  /** A listener makes every write take the lock, and a cap makes loads queue. */
  enum Extra {
    NONE,
    LISTENER,
    CAP
  }

  private final AtomicLongArray versions = new AtomicLongArray(KEYS);

  /** For each key, the latest version whose predecessors the cache was told to forget. */
  private final AtomicLongArray announced = new AtomicLongArray(KEYS);

  @ParameterizedTest
  @EnumSource(Extra.class)
  void noReadReturnsAValueFromBeforeARemovalThatHasEnded(Extra extra) {
    var configuration = patient(RED);
    open(extra == Extra.CAP ? configuration.setMaxConcurrentLoads(2) : configuration);
    if (extra == Extra.LISTENER) {
      recordEvents();
    }

    inParallel(
        THREADS,
        thread -> {
          Random random = new Random(thread + 1_000 * Long.getLong("seed", 0));
          for (int step = 0; step < scaled(Integer.getInteger("steps", 1_000)); step++) {
            int key = random.nextInt(KEYS);
            if (random.nextInt(4) == 0) {
              change(key, random);
            } else {
              long least = announced.get(key);
              int style = random.nextInt(6);
              assertThat(Long.parseLong(readIn(style, String.valueOf(key))))
                  .as("style %d", style)
                  .isGreaterThanOrEqualTo(least);
            }
          }
        });
  }

  private void change(int index, Random random) {
    String key = String.valueOf(index);
    long version = versions.incrementAndGet(index);
    switch (random.nextInt(6)) {
      case 0 -> cache.remove(key);
      case 1 -> cache.removeAll(Set.of(key));
      case 2 -> cache.expire(key);
      case 3 -> cache.expireTagged(key);
      case 4 -> cache.getAndRemove(key);
      default -> cache.removeTagged(key);
    }
    announced.accumulateAndGet(index, version, Math::max);
  }

  private String readIn(int style, String key) {
    EntrySettings tagged = EntrySettings.defaults().withTags(key);
    return switch (style) {
      case 0 -> orLoad(cache.get(key), key, value -> cache.put(key, value, tagged));
      case 1 ->
          orLoad(
              cache.getAll(Set.of(key)).get(key),
              key,
              value -> cache.putAll(Map.of(key, value), tagged));
      case 2 -> {
        Lookup<String> lookup = Call.resultOf(framework().lookUpAsync(key));
        yield orLoad(lookup.value(), key, value -> lookup.put(value, tagged));
      }
      case 3 -> cache.get(key, this::load, tagged);
      case 4 -> cache.getAll(Set.of(key), keys -> Map.of(key, load(key)), tagged).get(key);
      default -> Call.resultOf(cache.getAsync(key, same -> completedFuture(load(key)), tagged));
    };
  }

  private String orLoad(@Nullable String cached, String key, Consumer<String> put) {
    if (cached != null) {
      return cached;
    }
    String loaded = load(key);
    put.accept(loaded);
    return loaded;
  }

  private String load(String key) {
    long version = versions.get(Integer.parseInt(key));
    LockSupport.parkNanos(1_000);
    return String.valueOf(version);
  }
}

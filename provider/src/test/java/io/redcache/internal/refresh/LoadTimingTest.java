package io.redcache.internal.refresh;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import io.redcache.RefreshMode;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import javax.cache.Cache;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the cache learns from the time between a miss and its put. Every draw misses. */
class LoadTimingTest {
  private static final String KEY = "key";

  private final RedCachingProvider provider = new RedCachingProvider();
  private final AtomicLong clock = new AtomicLong();

  @AfterEach
  void close() {
    provider.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"RED", "ADAPTIVE"})
  void aLoadThatOutlastedItsLeaseGetsNoRivalNextTimeThoughAnotherThreadPutsIt(RefreshMode mode) {
    Cache<String, String> cache = open(mode);
    cache.put(KEY, "first");
    assertThat(missesOnNewThread(cache, 76)).isTrue();
    assertThat(missesOnNewThread(cache, 82)).as("the rival").isTrue();
    at(84);
    cache.put(KEY, "second");

    assertThat(missesOnNewThread(cache, 84 + 76)).isTrue();
    assertThat(missesOnNewThread(cache, 84 + 76 + 8)).as("a rival").isFalse();
  }

  @Test
  void theAdaptiveWindowOfAnInstantLoadIsATwentiethOfTheLifetime() {
    Cache<String, String> cache = open(RefreshMode.ADAPTIVE);
    assertThat(cache.get(KEY)).isNull();
    clock.set(1);
    cache.put(KEY, "first");

    assertThat(missesOnNewThread(cache, 95)).isFalse();
    assertThat(missesOnNewThread(cache, 96)).isTrue();
  }

  @Test
  void theFirstAdaptiveWindowIsTwiceAsWideAsTheLoadAloneAsks() {
    Cache<String, String> cache = open(RefreshMode.ADAPTIVE);
    assertThat(cache.get(KEY)).isNull();
    at(1);
    cache.put(KEY, "first");

    assertThat(missesOnNewThread(cache, 1 + 79)).isFalse();
    assertThat(missesOnNewThread(cache, 1 + 81)).isTrue();
  }

  private Cache<String, String> open(RefreshMode mode) {
    return provider
        .getCacheManager()
        .createCache(
            "timed",
            new RedCacheConfiguration<String, String>()
                .setRefreshMode(mode)
                .setTimeToLive(Duration.ofSeconds(100))
                .setTimeSource(clock::get)
                .setRandomSource(() -> 0));
  }

  private boolean missesOnNewThread(Cache<String, String> cache, int second) {
    at(second);
    return CompletableFuture.supplyAsync(
            () -> cache.get(KEY) == null, read -> new Thread(read).start())
        .join();
  }

  private void at(int second) {
    clock.set(SECONDS.toNanos(second));
  }
}

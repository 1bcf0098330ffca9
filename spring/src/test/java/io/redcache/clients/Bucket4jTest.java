package io.redcache.clients;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.grid.jcache.Bucket4jJCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import io.redcache.RefreshMode;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import javax.cache.Cache;
import javax.cache.CacheManager;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A rate limiter keeps its state in the cache, so an early miss would refill its bucket. */
class Bucket4jTest {
  private static final int LIMIT = 500;

  @ParameterizedTest
  @EnumSource(RefreshMode.class)
  void aLimiterAdmitsExactlyItsLimit(RefreshMode mode) throws InterruptedException {
    AtomicLong nanos = new AtomicLong();
    ExecutorService clients = Executors.newFixedThreadPool(8);
    try (CacheManager manager = new RedCachingProvider().getCacheManager()) {
      Cache<String, byte[]> buckets =
          manager.createCache(
              "buckets",
              new RedCacheConfiguration<String, byte[]>()
                  .setRefreshMode(mode)
                  .setTimeToLive(Duration.ofSeconds(100))
                  .setTimeSource(nanos::get)
                  .setRandomSource(() -> 0));
      Bucket bucket =
          Bucket4jJCache.entryProcessorBasedBuilder(buckets)
              .build()
              .getProxy(
                  "client",
                  () ->
                      BucketConfiguration.builder()
                          .addLimit(
                              limit ->
                                  limit.capacity(LIMIT).refillIntervally(1, Duration.ofDays(1)))
                          .build());
      AtomicInteger admitted = new AtomicInteger();
      AtomicInteger refused = new AtomicInteger();
      Callable<Integer> request =
          () -> (bucket.tryConsume(1) ? admitted : refused).incrementAndGet();

      // Each burst finds the entry deep in its window, where a get would be sure to miss.
      for (int burst = 0; burst < 3; burst++) {
        clients.invokeAll(Collections.nCopies(200, request));
        nanos.addAndGet(SECONDS.toNanos(90));
      }
      clients.invokeAll(Collections.nCopies(200, request));

      assertThat(admitted).hasValue(LIMIT);
      assertThat(refused).hasValue(800 - LIMIT);
    } finally {
      clients.shutdownNow();
    }
  }
}

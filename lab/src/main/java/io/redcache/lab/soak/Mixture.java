package io.redcache.lab.soak;

import static java.time.Duration.ofMillis;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCacheStatistics;
import io.redcache.RefreshMode;
import io.redcache.lab.cache.Loaders;
import io.redcache.lab.cache.Providers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.event.CacheEntryListener;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * Caches with every feature on, and random operations on them. Half the operations use a key that
 * is never seen again, so anything that a cache keeps for each key shows as growth.
 */
final class Mixture implements AutoCloseable {
  private static final int HOT_KEYS = 64;
  private static final int BOUND = 200;
  private static final String PADDING = "x".repeat(200);

  private final List<RedCache<Long, String>> caches = new ArrayList<>();
  private final AtomicLong nextColdKey = new AtomicLong(HOT_KEYS);
  private final LongAdder events = new LongAdder();

  Mixture() {
    for (RefreshMode mode : RefreshMode.values()) {
      caches.add(create(base(mode)));
      caches.add(create(readThrough(mode).setMaximumSize(BOUND)));
    }
    caches.add(
        create(
            base(RefreshMode.RED)
                .setColdKeyWait(ofMillis(2))
                .setLifetimeJitter(0.3)
                .setMaxConcurrentRefreshes(8)
                .setStaleOnError(ofMillis(500))));
    caches.add(create(inBackground()));
  }

  /** Makes one random operation. Anything that it throws is a fault. */
  void step() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    RedCache<Long, String> cache = caches.get(random.nextInt(caches.size()));
    long key = random.nextBoolean() ? random.nextLong(HOT_KEYS) : nextColdKey.getAndIncrement();
    try {
      operate(cache, key, random.nextInt(1_000));
    } catch (CacheLoaderException expected) {
      // The loader fails on purpose.
    }
  }

  /** Uses a cache briefly and destroys it with work in flight. */
  void churn() {
    RedCache<Long, String> cache = create(inBackground().setManagementEnabled(true));
    for (long key = 0; key < HOT_KEYS; key++) {
      cache.put(key, valueOf(key));
    }
    var unused = cache.refresh(0L);
    Providers.destroy(cache);
  }

  long total(ToLongFunction<RedCacheStatistics> counter) {
    return caches.stream().map(RedCache::statistics).mapToLong(counter).sum();
  }

  long entries() {
    return caches.stream().mapToLong(RedCache::estimatedSize).sum();
  }

  long events() {
    return events.sum();
  }

  @Override
  public void close() {
    caches.forEach(Providers::destroy);
  }

  private static void operate(RedCache<Long, String> cache, long key, int perMille) {
    if (perMille < 500) {
      // Half of the misses walk away from their lease.
      if (checked(key, cache.get(key)) == null && perMille % 2 == 0) {
        cache.put(key, valueOf(key));
      }
    } else if (perMille < 800) {
      checked(key, cache.get(key, Mixture::load));
    } else if (perMille < 900) {
      cache.getAll(Set.of(key, key + 1)).forEach(Mixture::checked);
    } else if (perMille < 970) {
      var unused = cache.getAsync(key, k -> CompletableFuture.completedFuture(load(k)));
    } else if (key >= HOT_KEYS || perMille >= 997) {
      // Writes to hot keys are rare, or none of them would grow old enough to be refreshed.
      write(cache, key, perMille % 3);
    }
  }

  private static void write(RedCache<Long, String> cache, long key, int kind) {
    switch (kind) {
      case 0 -> cache.remove(key);
      case 1 -> cache.putAll(Map.of(key, valueOf(key)));
      default ->
          cache.invoke(
              key,
              (entry, arguments) -> {
                entry.setValue(valueOf(key));
                return true;
              });
    }
  }

  /** One load in ten fails, one finds nothing, and one in 500 outlasts the timeouts. */
  private static @Nullable String load(long key) {
    int perMille = ThreadLocalRandom.current().nextInt(1_000);
    if (perMille < 100) {
      throw new CacheLoaderException("The backend is down");
    }
    if (perMille >= 998) {
      LockSupport.parkNanos(ofMillis(30).toNanos());
    }
    return perMille < 200 ? null : valueOf(key);
  }

  private static String valueOf(long key) {
    return key + PADDING;
  }

  private static @Nullable String checked(long key, @Nullable String value) {
    if (value != null && !value.equals(valueOf(key))) {
      throw new IllegalStateException("Key " + key + " was given another key's value");
    }
    return value;
  }

  private RedCacheConfiguration<Long, String> base(RefreshMode mode) {
    CacheEntryCreatedListener<Long, String> created = batch -> events.increment();
    CacheEntryExpiredListener<Long, String> expired = batch -> events.increment();
    return new RedCacheConfiguration<Long, String>()
        .setRefreshMode(mode)
        .setTimeToLive(ofMillis(800))
        .setStatisticsEnabled(true)
        .addCacheEntryListenerConfiguration(listening(created, true))
        .addCacheEntryListenerConfiguration(listening(expired, false));
  }

  private RedCacheConfiguration<Long, String> readThrough(RefreshMode mode) {
    return base(mode).setReadThrough(true).setCacheLoaderFactory(Loaders.of(Mixture::load));
  }

  private RedCacheConfiguration<Long, String> inBackground() {
    return readThrough(RefreshMode.ADAPTIVE)
        .setBackgroundRefresh(true)
        .setStaleOnError(ofMillis(500))
        .setNegativeTimeToLive(ofMillis(200))
        .setSoftTimeout(ofMillis(5))
        .setHardTimeout(ofMillis(20));
  }

  private static MutableCacheEntryListenerConfiguration<Long, String> listening(
      CacheEntryListener<Long, String> listener, boolean synchronous) {
    return new MutableCacheEntryListenerConfiguration<>(
        new FactoryBuilder.SingletonFactory<>(listener), null, false, synchronous);
  }

  private static RedCache<Long, String> create(RedCacheConfiguration<Long, String> configuration) {
    return RedCache.of(Providers.create(Providers.redCache(), configuration));
  }
}

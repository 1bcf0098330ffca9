package io.redcache.lab.load;

import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.ModifiedExpiryPolicy;

/** Readers in this JVM. They use {@code javax.cache} alone, and let a failed load propagate. */
public final class HotPage implements Readers {
  /** The page's key. */
  public static final String KEY = "home";

  /** How long a page lives. */
  public static final Duration LIFETIME = Duration.ofSeconds(2);

  private final Cache<String, Long> cache;
  private final Runnable load;
  private final Map<Long, Long> storedBy = new ConcurrentHashMap<>();
  private final Map<Long, Long> lastReadAt = new ConcurrentHashMap<>();

  /** Takes a cache with the {@link #configuration}, and a call of the backend. */
  public HotPage(Cache<String, Long> cache, Runnable load) {
    this.cache = cache;
    this.load = load;
  }

  /** {@return the standard configuration, for any provider} */
  public static MutableConfiguration<String, Long> configuration() {
    var lifetime = new javax.cache.expiry.Duration(TimeUnit.MILLISECONDS, LIFETIME.toMillis());
    return new MutableConfiguration<String, Long>()
        .setTypes(String.class, Long.class)
        .setExpiryPolicyFactory(ModifiedExpiryPolicy.factoryOf(lifetime));
  }

  /** {@return the same, with the one setting that RedCache is given} */
  public static RedCacheConfiguration<String, Long> configuration(Protection protection) {
    return new RedCacheConfiguration<>(configuration()).setProtection(protection);
  }

  @Override
  public Seen serve(int threads, int rate, long startMillis, Duration length)
      throws InterruptedException {
    Traffic.Result result =
        new Traffic(rate, length, Duration.ZERO, () -> true)
            .run(threads, Thread::new, () -> sleepUntil(startMillis), this::request);
    return new Seen(result.percentile(1) / 1_000_000, Map.copyOf(storedBy), Map.copyOf(lastReadAt));
  }

  @Override
  public boolean misses() {
    return cache.get(KEY) == null;
  }

  @Override
  public void put() {
    long page = ThreadLocalRandom.current().nextLong();
    cache.put(KEY, page);
    storedBy.put(page, System.currentTimeMillis());
  }

  /** Waits for an instant on the host's clock. */
  public static void sleepUntil(long millis) {
    while (System.currentTimeMillis() < millis) {
      LockSupport.parkUntil(millis);
    }
  }

  private void request() {
    long began = System.currentTimeMillis();
    Long page = cache.get(KEY);
    if (page != null) {
      lastReadAt.merge(page, began, Math::max);
      return;
    }
    try {
      load.run();
      put();
    } catch (Backend.Failure expected) {
      // The request ends in an error, and the cache is told nothing.
    }
  }
}

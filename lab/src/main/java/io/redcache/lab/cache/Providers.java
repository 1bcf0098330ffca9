package io.redcache.lab.cache;

import java.util.concurrent.atomic.AtomicLong;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.Configuration;

/**
 * The default manager of each local provider. They are found by class name, which leaves the other
 * providers on the class path untouched.
 */
public final class Providers {
  private static final AtomicLong CACHES = new AtomicLong();

  private Providers() {}

  /** {@return RedCache's manager} */
  public static CacheManager redCache() {
    return manager("io.redcache.RedCachingProvider");
  }

  /** {@return Caffeine's manager} */
  public static CacheManager caffeine() {
    return manager("com.github.benmanes.caffeine.jcache.spi.CaffeineCachingProvider");
  }

  /** {@return Ehcache's manager} */
  public static CacheManager ehcache() {
    return manager("org.ehcache.jsr107.EhcacheCachingProvider");
  }

  /** Creates a cache under a name that no other has. */
  public static <K, V> Cache<K, V> create(CacheManager manager, Configuration<K, V> configuration) {
    return manager.createCache("lab-" + CACHES.incrementAndGet(), configuration);
  }

  /** Closes a cache and makes its manager forget it. */
  public static void destroy(Cache<?, ?> cache) {
    cache.getCacheManager().destroyCache(cache.getName());
  }

  private static CacheManager manager(String provider) {
    // Some providers on the class path log through SLF4J, whose output would land among the tables.
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    return Caching.getCachingProvider(provider).getCacheManager();
  }
}

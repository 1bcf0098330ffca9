package io.redcache.testing;

import io.redcache.RedCache;
import java.util.UUID;
import javax.cache.CacheManager;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.spi.CachingProvider;

/** A provider and a manager on the current backend, whose caches end with it. */
public final class Caches implements AutoCloseable {
  private final CachingProvider provider = Backend.CURRENT.newProvider();
  private final CacheManager manager;

  public Caches() {
    this(Caches.class.getClassLoader());
  }

  public Caches(ClassLoader classLoader) {
    manager = provider.getCacheManager(null, classLoader, Backend.CURRENT.managerProperties());
  }

  public static String uniqueName() {
    return "cache-" + UUID.randomUUID();
  }

  public CachingProvider provider() {
    return provider;
  }

  public CacheManager manager() {
    return manager;
  }

  public <K, V> RedCache<K, V> create(CompleteConfiguration<K, V> configuration) {
    return RedCache.of(manager.createCache(uniqueName(), configuration));
  }

  @Override
  public void close() {
    try (provider) {
      if (!manager.isClosed()) {
        manager.getCacheNames().forEach(manager::destroyCache);
      }
    }
  }
}

package io.redcache.spring;

import io.redcache.RedCache;
import io.redcache.RedCacheStatistics;
import java.lang.System.Logger.Level;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.cache.CacheException;

/**
 * What the meters of one cache name read. It follows the name to a cache that replaces a destroyed
 * one, and never makes a scrape wait for a store.
 */
final class MeteredCache {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  private final Executor sizing;
  private final AtomicBoolean asking = new AtomicBoolean();
  private volatile RedCache<?, ?> cache;
  private volatile long lastSize;

  /** Takes the executor on which to ask the store for the size. */
  MeteredCache(RedCache<?, ?> cache, Executor sizing) {
    this.cache = cache;
    this.sizing = sizing;
  }

  void follow(RedCache<?, ?> replacement) {
    cache = replacement;
  }

  String name() {
    return cache.getName();
  }

  RedCacheStatistics statistics() {
    return cache.statistics();
  }

  /** Asks for the size, unless a question is still open, and returns the latest answer. */
  long size() {
    if (asking.compareAndSet(false, true)) {
      sizing.execute(this::askForSize);
    }
    return lastSize;
  }

  private void askForSize() {
    try {
      lastSize = cache.isClosed() ? 0 : cache.estimatedSize();
    } catch (CacheException | IllegalStateException e) {
      LOG.log(Level.DEBUG, () -> "Cache '" + name() + "' could not be asked for its size", e);
    } finally {
      asking.set(false);
    }
  }
}

package io.redcache.spring.internal.cache;

import io.redcache.EntrySettings;
import io.redcache.RedCache;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.SimpleCacheErrorHandler;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;

/** Defers the changes made through Spring's {@code Cache}, in order with those of annotations. */
public final class TransactionalCache extends TransactionAwareCacheDecorator {
  private static final CacheErrorHandler RETHROW = new SimpleCacheErrorHandler();

  private final SpringCache cache;

  public TransactionalCache(SpringCache cache) {
    super(cache);
    this.cache = cache;
  }

  @Override
  public SpringCache getTargetCache() {
    return cache;
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    if (defer(CacheStep.put(cache, key, value, EntrySettings.defaults(), RETHROW))) {
      cache.getNativeCache().release(key); // Nobody waits for the commit behind this thread's miss.
    } else {
      cache.put(key, value);
    }
  }

  @Override
  public void evict(Object key) {
    if (!defer(CacheStep.evict(cache, key, RETHROW))) {
      cache.evict(key);
    }
  }

  @Override
  public void clear() {
    if (!defer(CacheStep.evictMany(cache, RedCache::removeAll, RETHROW))) {
      cache.clear();
    }
  }

  /** Evicts at once, and again at the commit, as others read the old row until then. */
  @Override
  public boolean evictIfPresent(Object key) {
    defer(CacheStep.evict(cache, key, RETHROW));
    return cache.evictIfPresent(key);
  }

  /** Evicts twice, as {@link #evictIfPresent} does. */
  @Override
  public boolean invalidate() {
    defer(CacheStep.evictMany(cache, RedCache::removeAll, RETHROW));
    return cache.invalidate();
  }

  private static boolean defer(CacheStep step) {
    Transaction transaction = ThreadTransactions.current();
    if (transaction != null) {
      transaction.onCommit(step).forEach(CacheStep::run);
    }
    return transaction != null;
  }
}

package io.redcache.spring.internal.cache;

import io.redcache.EntrySettings;
import io.redcache.RedCache;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheErrorHandler;

/**
 * One change to a cache, which its caller runs now, off its thread, or when a transaction ends.
 *
 * @param key what it changes, or null if that may be any entry
 * @param inDoubt what to do instead if nobody knows whether its transaction took effect
 * @param onError hears of a failure, and throws if the caller must fail too
 */
public record CacheStep(
    SpringCache cache,
    @Nullable Object key,
    Runnable action,
    Runnable inDoubt,
    Consumer<RuntimeException> onError) {

  public static CacheStep put(
      SpringCache cache,
      Object key,
      @Nullable Object value,
      EntrySettings settings,
      CacheErrorHandler handler) {
    return new CacheStep(
        cache,
        key,
        () -> cache.changing(key).put(key, cache.toStoreValue(value), settings),
        () -> cache.changing(key).remove(key),
        e -> handler.handleCachePutError(e, cache, key, value));
  }

  public static CacheStep evict(SpringCache cache, Object key, CacheErrorHandler handler) {
    Runnable removal = () -> cache.changing(key).remove(key);
    return new CacheStep(
        cache, key, removal, removal, e -> handler.handleCacheEvictError(e, cache, key));
  }

  public static CacheStep evictMany(
      SpringCache cache, Consumer<RedCache<?, ?>> eviction, CacheErrorHandler handler) {
    Runnable action = () -> eviction.accept(cache.changing(null));
    return new CacheStep(cache, null, action, action, e -> handler.handleCacheClearError(e, cache));
  }

  /** Changes no entry, so it has a key of its own, and no call waits behind it. */
  public static CacheStep endLease(SpringCache cache, Runnable ending) {
    return new CacheStep(cache, new Object(), ending, ending, e -> leaseLeft(cache.getName(), e));
  }

  /** A lease runs out by itself, so a failure to end it must not hide the method's own outcome. */
  static void leaseLeft(String cacheName, RuntimeException failure) {
    System.getLogger(CacheStep.class.getName())
        .log(Level.DEBUG, "Cache '" + cacheName + "' could not end a lease", failure);
  }

  public void run() {
    try {
      cache.order().await(key);
      action.run();
    } catch (RuntimeException e) {
      onError.accept(e);
    }
  }

  /** Runs steps one after the other without blocking, and stops at one that fails its caller. */
  public static CompletableFuture<Void> runAsync(List<CacheStep> steps) {
    CompletableFuture<Void> all = CompletableFuture.completedFuture(null);
    for (CacheStep step : steps) {
      all = all.thenCompose(unused -> step.runAsync());
    }
    return all;
  }

  CompletableFuture<Void> runAsync() {
    return cache
        .order()
        .write(key, action)
        .exceptionally(
            failure -> {
              if (!(MethodFailure.unwrap(failure) instanceof RuntimeException e)) {
                throw new CompletionException(MethodFailure.unwrap(failure));
              }
              onError.accept(e);
              return null;
            });
  }

  CacheStep doubted() {
    return new CacheStep(cache, key, inDoubt, inDoubt, onError);
  }
}

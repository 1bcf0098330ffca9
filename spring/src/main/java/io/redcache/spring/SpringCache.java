package io.redcache.spring;

import io.redcache.RedCache;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.support.AbstractValueAdaptingCache;

/**
 * Adapts a {@link RedCache} to Spring.
 *
 * <p>Spring's own JCache adapter runs {@code sync = true} methods inside {@code invoke}, which
 * never misses early and makes every reader wait, and it refuses futures. This one uses the loading
 * reads. It is not a subclass, or Boot would bind a second set of meters to it.
 */
final class SpringCache extends AbstractValueAdaptingCache {
  private final RedCache<Object, Object> cache;

  /**
   * Tells a failure of the method from one of the cache. A failed refresh is logged, so this cannot
   * be Spring's {@link ValueRetrievalException}, whose message holds the key.
   */
  private static final class MethodFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    MethodFailure(Throwable cause) {
      super("The cached method failed", cause);
    }
  }

  SpringCache(RedCache<Object, Object> cache, boolean allowNullValues) {
    super(allowNullValues);
    this.cache = cache;
  }

  @Override
  public String getName() {
    return cache.getName();
  }

  @Override
  public RedCache<Object, Object> getNativeCache() {
    return cache;
  }

  @Override
  protected @Nullable Object lookup(Object key) {
    return cache.get(key);
  }

  @Override
  public <T> @Nullable T get(Object key, Callable<T> method) {
    try {
      return fromStore(cache.get(key, unused -> call(method)));
    } catch (CacheLoaderException e) {
      throw e.getCause() instanceof MethodFailure marked
          ? new ValueRetrievalException(key, method, marked.getCause())
          : e;
    }
  }

  @Override
  public @Nullable CompletableFuture<?> retrieve(Object key) {
    CompletableFuture<@Nullable Object> read = cache.getAsync(key);
    // Told of a miss at once, Spring calls the method on this thread, with its thread-local state.
    boolean missed = read.isDone() && !read.isCompletedExceptionally() && read.join() == null;
    return missed ? null : read.thenApply(this::toValueWrapper);
  }

  @Override
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> method) {
    return cache
        .getAsync(key, unused -> start(method))
        .<T>thenApply(this::fromStore)
        .exceptionallyCompose(failure -> CompletableFuture.failedFuture(original(failure)));
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    cache.put(key, toStoreValue(value));
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    Object stored = toStoreValue(value);
    return toValueWrapper(
        cache.invoke(
            key,
            (entry, arguments) -> {
              if (entry.exists()) {
                return entry.getValue();
              }
              entry.setValue(stored);
              return null;
            }));
  }

  @Override
  public void evict(Object key) {
    cache.remove(key);
  }

  @Override
  public boolean evictIfPresent(Object key) {
    return cache.remove(key);
  }

  @Override
  public void clear() {
    cache.removeAll();
  }

  private Object call(Callable<?> method) {
    try {
      return toStoreValue(method.call());
    } catch (Exception e) {
      throw new MethodFailure(e);
    }
  }

  private <T> CompletableFuture<Object> start(Supplier<CompletableFuture<T>> method) {
    return CompletableFuture.completedFuture(method)
        .thenCompose(Supplier::get)
        .thenApply(this::toStoreValue)
        .exceptionallyCompose(
            failure -> CompletableFuture.failedFuture(new MethodFailure(unwrap(failure))));
  }

  private static Throwable original(Throwable failure) {
    Throwable cause = unwrap(failure);
    return cause.getCause() instanceof MethodFailure marked && marked.getCause() != null
        ? marked.getCause()
        : cause;
  }

  private static Throwable unwrap(Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    return cause instanceof ThrowableWrapper thrown ? thrown.getOriginal() : cause;
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Spring's caches are untyped.
  private <T> @Nullable T fromStore(@Nullable Object stored) {
    return (T) fromStoreValue(stored);
  }
}

package io.redcache.spring.internal.cache;

import io.redcache.EntrySettings;
import io.redcache.RedCache;
import io.redcache.internal.jcache.FrameworkCache;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.support.AbstractValueAdaptingCache;

/**
 * Adapts the {@link RedCache} of one name to Spring. It opens the cache at its first use, and again
 * if that was destroyed, so a failure to open it is a failure of that use.
 *
 * <p>Spring's own JCache adapter runs a loader inside {@code invoke}, which never misses early and
 * makes every reader wait, and it refuses futures. This one uses the loading reads. It is not a
 * subclass, or Boot would bind a second set of meters to it.
 */
public final class SpringCache extends AbstractValueAdaptingCache {
  private final String name;
  private final Supplier<RedCache<Object, Object>> opener;
  private final boolean transactionAware;
  private final WriteOrder order;
  private final @Nullable ChangeCounts changes;
  private volatile @Nullable Opened opened;

  private record Opened(RedCache<Object, Object> cache, FrameworkCache<Object, Object> framework) {
    @SuppressWarnings("unchecked") // Both are views of the same cache.
    static Opened of(RedCache<Object, Object> cache) {
      return new Opened(cache, cache.unwrap(FrameworkCache.class));
    }
  }

  public SpringCache(
      String name,
      Supplier<RedCache<Object, Object>> opener,
      boolean allowNullValues,
      boolean transactionAware) {
    super(allowNullValues);
    this.name = name;
    this.opener = opener;
    order = new WriteOrder(name, () -> framework().asyncSteps());
    this.transactionAware = transactionAware;
    changes = transactionAware ? new ChangeCounts() : null;
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public RedCache<Object, Object> getNativeCache() {
    return open().cache();
  }

  public FrameworkCache<Object, Object> framework() {
    return open().framework();
  }

  public WriteOrder order() {
    return order;
  }

  public boolean isTransactionAware() {
    return transactionAware;
  }

  /** Returns null unless the cache follows transactions and has no leases to guard its misses. */
  public @Nullable ChangeCounts changes() {
    return isFullyProtected() ? null : changes;
  }

  /** Returns the cache for a change to a key, or to any key if that is null. */
  RedCache<Object, Object> changing(@Nullable Object key) {
    if (changes != null) {
      changes.count(key);
    }
    return getNativeCache();
  }

  /** Never opens the cache, and so never fails. */
  public boolean isFullyProtected() {
    Opened current = opened;
    return current != null && current.framework().isFullyProtected();
  }

  @Override
  protected @Nullable Object lookup(Object key) {
    order.await(key);
    RedCache<Object, Object> cache = getNativeCache();
    Object stored = cache.get(key);
    if (stored == null) {
      ThreadMisses.record(cache, key);
    }
    return stored;
  }

  @Override
  @SuppressWarnings("unchecked") // Spring's caches are untyped.
  public <T> @Nullable T get(Object key, Callable<T> method) {
    try {
      return (T) load(key, method, EntrySettings::defaults);
    } catch (CacheLoaderException e) {
      Throwable failure = MethodFailure.behind(e);
      throw failure == null ? e : new ValueRetrievalException(key, method, failure);
    }
  }

  /** A loading read. The settings are asked for only after this caller's method has returned. */
  public @Nullable Object load(Object key, Callable<?> method, Supplier<EntrySettings> settings) {
    order.await(key);
    return fromStoreValue(framework().load(key, unused -> call(method), value -> settings.get()));
  }

  @Override
  public @Nullable CompletableFuture<?> retrieve(Object key) {
    CompletableFuture<@Nullable Object> read =
        order.read(key, () -> getNativeCache().getAsync(key));
    // Told of a miss at once, Spring calls the method on this thread, with its thread-local state.
    boolean missed = read.isDone() && !read.isCompletedExceptionally() && read.join() == null;
    return missed ? null : read.thenApply(this::toValueWrapper);
  }

  @Override
  @SuppressWarnings("unchecked") // Spring's caches are untyped.
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> method) {
    return (CompletableFuture<T>)
        loadAsync(key, method, EntrySettings::defaults)
            .exceptionallyCompose(
                failure ->
                    CompletableFuture.failedFuture(
                        MethodFailure.unwrap(
                            Objects.requireNonNullElse(MethodFailure.behind(failure), failure))));
  }

  /** As {@link #load}, for a method that does not block. */
  public CompletableFuture<@Nullable Object> loadAsync(
      Object key,
      Supplier<? extends CompletableFuture<?>> method,
      Supplier<EntrySettings> settings) {
    return order
        .read(
            key, () -> framework().loadAsync(key, unused -> start(method), value -> settings.get()))
        .thenApply(this::fromStoreValue);
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    inTurn(key).put(key, toStoreValue(value));
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    Object stored = toStoreValue(value);
    return toValueWrapper(
        inTurn(key)
            .invoke(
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
    inTurn(key).remove(key);
  }

  @Override
  public boolean evictIfPresent(Object key) {
    return inTurn(key).remove(key);
  }

  @Override
  public void clear() {
    inTurn(null).removeAll();
  }

  @Override
  public Object toStoreValue(@Nullable Object value) {
    return super.toStoreValue(value);
  }

  @Override
  public @Nullable Object fromStoreValue(@Nullable Object stored) {
    return super.fromStoreValue(stored);
  }

  private RedCache<Object, Object> inTurn(@Nullable Object key) {
    order.await(key);
    return changing(key);
  }

  private Opened open() {
    Opened current = opened;
    if (current == null || current.cache().isClosed()) {
      current = Opened.of(opener.get()); // Threads that race here get the same cache.
      opened = current;
    }
    return current;
  }

  private Object call(Callable<?> method) {
    try {
      return toStoreValue(method.call());
    } catch (Exception e) {

      throw new MethodFailure(e);
    }
  }

  private CompletableFuture<Object> start(Supplier<? extends CompletableFuture<?>> method) {
    return CompletableFuture.completedFuture(method)
        .thenCompose(starter -> starter.get().thenApply(this::toStoreValue))
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedFuture(new MethodFailure(MethodFailure.unwrap(failure))));
  }
}

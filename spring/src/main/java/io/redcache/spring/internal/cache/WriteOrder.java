package io.redcache.spring.internal.cache;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Runs one cache's writes off the threads that must not block, and keeps them in order.
 *
 * <p>A method's future completes only after its writes, which orders the calls of a caller who
 * waits. This class is for one who does not. Every read or write of a key, blocking or not, comes
 * after the writes that were handed over before it for that key or for the whole cache. A null key
 * means the whole cache. Only writes in flight are remembered, and a store with no pool has none.
 */
public final class WriteOrder {
  private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);
  private static final Object WHOLE_CACHE = new Object();

  /**
   * Bounded, as a listener or writer may call the cache from the very write that it would await.
   */
  private static final long MAX_WAIT_SECONDS = 5;

  /** The store's pool bounds the writes that have started. This bounds those behind them. */
  private static final int MAX_WAITING = 10_000;

  private final String cacheName;
  private final Supplier<Executor> steps;
  private final AtomicInteger waiting = new AtomicInteger();
  private final Map<Object, CompletableFuture<Void>> lastWrites = new ConcurrentHashMap<>();

  WriteOrder(String cacheName, Supplier<Executor> steps) {
    this.cacheName = cacheName;
    this.steps = steps;
  }

  /** Hands a write over. The result fails if the write does, or if too many are in flight. */
  CompletableFuture<Void> write(@Nullable Object key, Runnable write) {
    CompletableFuture<Void> earlier = pending(key);
    CompletableFuture<Void> result = earlier.isDone() ? start(write) : startAfter(earlier, write);
    return result.isDone() ? result : remember(key == null ? WHOLE_CACHE : key, result);
  }

  /** Starts a read that does not block, on this thread unless a write is ahead of it. */
  public <T extends @Nullable Object> CompletableFuture<T> read(
      Object key, Supplier<CompletableFuture<T>> read) {
    return pending(key).thenCompose(unused -> read.get());
  }

  /** Holds a blocking call until the writes ahead of it have ended. */
  public void await(@Nullable Object key) {
    CompletableFuture<Void> earlier = pending(key);
    if (!earlier.isDone()) {
      earlier.completeOnTimeout(null, MAX_WAIT_SECONDS, SECONDS).join();
    }
  }

  private CompletableFuture<Void> pending(@Nullable Object key) {
    if (lastWrites.isEmpty()) {
      return DONE;
    }
    return key == null
        ? CompletableFuture.allOf(lastWrites.values().toArray(CompletableFuture<?>[]::new))
        : CompletableFuture.allOf(
            lastWrites.getOrDefault(key, DONE), lastWrites.getOrDefault(WHOLE_CACHE, DONE));
  }

  private CompletableFuture<Void> start(Runnable write) {
    return DONE.thenCompose(unused -> CompletableFuture.runAsync(write, steps.get()));
  }

  private CompletableFuture<Void> startAfter(CompletableFuture<Void> earlier, Runnable write) {
    if (waiting.incrementAndGet() > MAX_WAITING) {
      waiting.decrementAndGet();
      return CompletableFuture.failedFuture(
          new CacheException(
              "Cache '"
                  + cacheName
                  + "': "
                  + MAX_WAITING
                  + " writes are waiting for earlier ones. Await the futures of cached methods, or set on-outage=load"));
    }
    return earlier.thenCompose(
        unused -> {
          waiting.decrementAndGet();
          return start(write);
        });
  }

  /** Puts later calls behind a write, and behind any that another thread handed over meanwhile. */
  @SuppressWarnings("FutureReturnValueIgnored") // Forgetting cannot fail.
  private CompletableFuture<Void> remember(Object slot, CompletableFuture<Void> write) {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    CompletableFuture<Void> last = lastWrites.merge(slot, ended, CompletableFuture::allOf);
    last.thenRun(() -> lastWrites.remove(slot, last));
    return write.whenComplete(
        (unused, failure) -> {
          if (failure == null) {
            ended.complete(null);
          } else {
            // A full pool refuses at once, and a long line of refusals would overflow the stack.
            ForkJoinPool.commonPool().execute(() -> ended.complete(null));
          }
        });
  }
}

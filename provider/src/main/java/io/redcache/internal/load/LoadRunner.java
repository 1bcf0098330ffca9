package io.redcache.internal.load;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Thrown;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.time.Nanos;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/** Calls loaders, on the caller's thread or the refresh executor, and enforces the hard timeout. */
public final class LoadRunner<K, V> {
  private static final int POOL_THREADS = 64;
  private static final int POOL_QUEUE = 10_000;

  /** A stack that overflowed would leave no room to give up the leases on it. */
  private static final int MAX_NESTED_LOADERS = 128;

  private final CacheContext<K, V> context;
  private final LoadResults<K, V> results;
  private final long hardTimeout;
  private final ExecutorService ownPool;
  private final Executor executor;

  public LoadRunner(CacheContext<K, V> context, LoadResults<K, V> results) {
    RedCacheConfiguration<K, V> configuration = context.configuration();
    this.context = context;
    this.results = results;
    hardTimeout = Nanos.orZero(configuration.getHardTimeout());
    ownPool = context.background().newBoundedPool("refresh", POOL_THREADS, POOL_QUEUE);
    executor = configuration.getRefreshExecutor().orElse(ownPool);
  }

  /**
   * Runs loads for a caller that will wait for them.
   *
   * @param mayLeave whether the caller might stop waiting, and so must not be the one that loads
   */
  public void run(List<Load<K>> loads, Source<K, V> source, boolean mayLeave) {
    // A loader that waited for the executor could be waiting for its own thread.
    if ((mayLeave || hardTimeout > 0) && !Nesting.isInsideLoader() && !holdsAnyLock(loads)) {
      runDetached(loads, source);
    } else {
      runHere(loads, source);
    }
  }

  /** Runs loads without blocking this thread. */
  public void runDetached(List<Load<K>> loads, Source<K, V> source) {
    submit(loads, source);
  }

  /** Runs refreshes whose readers have gone on with the old value. */
  public void refreshInBackground(List<Load<K>> loads, Source<K, V> source) {
    if (submit(loads, source)) {
      context.statistics().add(Counter.BACKGROUND_REFRESHES, loads.size());
    }
  }

  /** Loads for an entry processor, which holds the key's lock and stores the value itself. */
  public @Nullable V loadLocked(K key, Function<? super K, ? extends @Nullable V> loader) {
    long startedAt = context.store().now();
    try {
      checkDepth();
      return Nesting.callLoader(() -> loader.apply(key));
    } catch (Throwable e) {
      Thrown.keepInterrupt(e);
      context.statistics().count(Counter.FAILED_LOADS);
      throw results.wrap(e);
    } finally {
      context.statistics().count(Counter.LOADS);
      context.statistics().add(Counter.TOTAL_LOAD_TIME_NANOS, context.store().now() - startedAt);
    }
  }

  /** Queued loads still run, and fail at once because the cache is closed. */
  public void close() {
    ownPool.shutdown();
  }

  Executor executor() {
    return executor;
  }

  /** Throws the loader's {@link Error} or a synchronous listener's exception. */
  void runHere(List<Load<K>> loads, Source<K, V> source) {
    Batch<K, V> batch = begin(loads, source);
    call(batch);
    try {
      batch.done.getNow(null);
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Returns false if the executor refused the loads, which have then ended. */
  private boolean submit(List<Load<K>> loads, Source<K, V> source) {
    Batch<K, V> batch = begin(loads, source);
    var unused =
        batch.done.whenComplete(
            (nothing, failure) -> {
              if (failure != null) {
                context.warn("a load that no caller ran ended badly", failure);
              }
            });
    if (!source.blocks()) {
      call(batch);
      return true;
    }
    batch.handOff();
    try {
      executor.execute(() -> call(batch));
      return true;
    } catch (Throwable e) {
      if (context.isClosed()) {
        call(batch); // Fails at once, and names the real cause.
      } else {
        Nesting.runEnding(() -> results.rejected(batch, e));
      }
      return false;
    }
  }

  private Batch<K, V> begin(List<Load<K>> loads, Source<K, V> source) {
    Batch<K, V> batch = new Batch<>(loads, source, context.store().now());
    if (hardTimeout > 0) {
      batch.timeout = context.background().after(hardTimeout, () -> timeOut(batch));
    }
    return batch;
  }

  private void call(Batch<K, V> batch) {
    try {
      context.checkOpen();
      checkDepth();
      Set<K> keys = new LinkedHashSet<>();
      batch.loads.forEach(load -> keys.add(context.store().keys().copy(load.key)));
      batch.startedAt = context.store().now();
      if (!batch.enterLoader()) {
        return;
      }
      var values =
          Nesting.callLoader(
              () -> {
                try {
                  return batch.source.call().apply(keys);
                } catch (Throwable e) {
                  Thrown.keepInterrupt(e);
                  throw e;
                } finally {
                  batch.leaveLoader();
                }
              });
      var unused = values.whenComplete((map, failure) -> settle(batch, map, failure));
    } catch (Throwable failure) {
      settle(batch, null, failure);
    }
  }

  private void settle(
      Batch<K, V> batch,
      @Nullable Map<? extends K, ? extends V> values,
      @Nullable Throwable thrown) {
    Nesting.runEnding(() -> results.settle(batch, values, thrown));
  }

  private void timeOut(Batch<K, V> batch) {
    var cause =
        new TimeoutException("it took longer than hardTimeout, " + Duration.ofNanos(hardTimeout));
    Nesting.runEnding(() -> results.timedOut(batch, cause));
  }

  private void checkDepth() {
    if (Nesting.loaders() >= MAX_NESTED_LOADERS) {
      throw new CacheLoaderException(
          context.about(
              "loaders are nested more than %d deep; end the recursion, or load its deepest keys first"
                  .formatted(MAX_NESTED_LOADERS)));
    }
  }

  private boolean holdsAnyLock(List<Load<K>> loads) {
    return loads.stream().anyMatch(load -> context.store().isLockedByCurrentThread(load.key));
  }
}

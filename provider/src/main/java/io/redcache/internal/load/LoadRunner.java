package io.redcache.internal.load;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.LoadObserver;
import io.redcache.internal.context.LoadObserver.Activity;
import io.redcache.internal.context.Thrown;
import io.redcache.internal.refresh.Advice;
import io.redcache.internal.refresh.LoadCap;
import io.redcache.internal.refresh.LoadCap.Turn;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.time.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * Calls loaders, on the caller's thread or the refresh executor, within the cap and the timeout.
 */
final class LoadRunner<K, V> {
  private static final int POOL_THREADS = 64;
  private static final int POOL_QUEUE = 10_000;

  /** A stack that overflowed would leave no room to give up the leases on it. */
  private static final int MAX_NESTED_LOADERS = 128;

  private final CacheContext<K, V> context;
  private final Endings<K, V> endings;
  private final LoadCap cap;
  private final Advice advice;
  private final long hardTimeout;
  private final ExecutorService ownPool;
  private final Executor executor;

  LoadRunner(CacheContext<K, V> context, Endings<K, V> endings, LoadCap cap, Advice advice) {
    RedCacheConfiguration<K, V> configuration = context.configuration();
    this.context = context;
    this.endings = endings;
    this.cap = cap;
    this.advice = advice;
    hardTimeout = Nanos.orZero(configuration.getHardTimeout());
    ownPool = context.background().newBoundedPool("refresh", POOL_THREADS, POOL_QUEUE);
    executor = configuration.getRefreshExecutor().orElse(ownPool);
  }

  void run(List<Load<K>> loads, Loader<K, V> loader, boolean mayLeave) {
    // A loader that handed work to the executor could end up waiting for its own thread.
    if ((mayLeave || hardTimeout > 0) && !holdsUpLoads() && !holdsAnyLock(loads)) {
      submit(loads, loader);
    } else {
      runHere(loads, loader);
    }
  }

  /** Throws the loader's {@link Error} or a synchronous listener's exception. */
  void runHere(List<Load<K>> loads, Loader<K, V> loader) {
    Batch<K, V> batch = begin(loads, loader);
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

  /** Runs loads without blocking. Returns false if the executor refused them, which ends them. */
  boolean submit(List<Load<K>> loads, Loader<K, V> loader) {
    Batch<K, V> batch = begin(loads, loader);
    var unused =
        batch.done.whenComplete(
            (nothing, failure) -> {
              if (failure != null) {
                context.warn("a load that no caller ran ended badly", failure);
              }
            });
    if (!loader.blocks()) {
      callWhenItsTurnComes(batch);
      return true;
    }
    batch.queue();
    try {
      executor.execute(() -> call(batch));
      return true;
    } catch (Throwable e) {
      if (context.isClosed()) {
        call(batch); // Fails at once, and names the real cause.
      } else {
        Nesting.runEnding(() -> endings.rejected(batch, e));
      }
      return false;
    }
  }

  /** Calls a blocking loader for this caller alone, with no lease and no timeout. */
  @Nullable V loadUnshared(K key, Loader<K, V> loader) {
    advice.loaded();
    Turn turn = cap.ask(true, Nanos.FOREVER);
    LoadObserver.Span span = context.startSpan(Activity.LOAD);
    long startedAt = context.store().now();
    try {
      checkDepth();
      checkCame(turn.whenSettled().get());
      var values =
          Nesting.callLoader(() -> span.around(() -> loader.call().apply(List.of(key))))
              .toCompletableFuture()
              .join();
      span.end(null);
      return values == null ? null : values.get(key);
    } catch (Throwable e) {
      Thrown.keepInterrupt(e);
      span.end(e);
      context.statistics().count(Counter.FAILED_LOADS);
      throw endings.wrap(e);
    } finally {
      turn.end();
      context.statistics().count(Counter.LOADS);
      context.statistics().add(Counter.TOTAL_LOAD_TIME_NANOS, context.store().now() - startedAt);
    }
  }

  /** Queued loads still run, and fail at once because the cache is closed. */
  void close() {
    ownPool.shutdown();
  }

  /** Whether other loads may be waiting for this thread, or for the turn that it has. */
  boolean holdsUpLoads() {
    return Nesting.isInsideLoader() || cap.isHeldByCurrentThread();
  }

  boolean isInLoaderWithTurn() {
    return cap.isHeldByCurrentThread() && Nesting.loaders() > 0;
  }

  Executor executor() {
    return executor;
  }

  private Batch<K, V> begin(List<Load<K>> loads, Loader<K, V> loader) {
    advice.loaded();
    HardTimeout timeout = hardTimeout > 0 ? new HardTimeout() : null;
    Batch<K, V> batch = new Batch<>(loads, loader, context.startSpan(Activity.LOAD), timeout);
    if (timeout != null) {
      timeout.start(context.background().after(hardTimeout, () -> timeOut(batch)));
    }
    return batch;
  }

  /** Calls a blocking loader. Its turn lasts until it returns, even past the hard timeout. */
  private void call(Batch<K, V> batch) {
    Map<? extends K, ? extends V> values = null;
    Throwable failure = null;
    Turn turn = turnFor(batch, true);
    try {
      if (!turn.whenSettled().isDone()) {
        batch.queue();
        CompletableFuture.anyOf(turn.whenSettled(), batch.done).get();
      }
      checkCame(turn.whenSettled().getNow(false));
      values = start(batch).toCompletableFuture().join();
    } catch (Throwable e) {
      Thrown.keepInterrupt(e);
      failure = e;
    } finally {
      turn.end();
    }
    settle(batch, values, failure);
  }

  /** Calls a loader that returns a future. Its turn lasts until the load ends. */
  private void callWhenItsTurnComes(Batch<K, V> batch) {
    Turn turn = turnFor(batch, false);
    var unusedEnd = batch.done.whenComplete((nothing, failure) -> turn.end());
    Consumer<Boolean> call =
        came -> {
          try {
            checkCame(came);
            var unused =
                start(batch)
                    .whenComplete(
                        (values, failure) -> {
                          turn.end();
                          settleWithoutBlocking(batch, values, failure);
                        });
          } catch (Throwable failure) {
            settle(batch, null, failure);
          }
        };
    if (turn.whenSettled().isDone()) {
      call.accept(turn.whenSettled().join());
    } else {
      batch.queue();
      var unused = turn.whenSettled().thenAcceptAsync(call, context.background());
    }
  }

  private CompletionStage<? extends @Nullable Map<? extends K, ? extends V>> start(
      Batch<K, V> batch) {
    context.checkOpen();
    checkDepth();
    List<K> keys =
        batch.loads.size() == 1
            ? List.of(keyForLoader(batch.loads.get(0)))
            : batch.loads.stream().map(this::keyForLoader).toList();
    if (context.statistics().isEnabled()) {
      batch.startedAt = context.store().now();
    }
    if (!batch.enterLoader()) {
      return CompletableFuture.completedFuture(Map.of());
    }
    return Nesting.callLoader(
        () -> {
          try {
            return cap.callLoader(() -> batch.span.around(() -> batch.loader.call().apply(keys)));
          } catch (Throwable e) {
            Thrown.keepInterrupt(e);
            throw e;
          } finally {
            batch.leaveLoader();
          }
        });
  }

  /** The loader's answer is looked up by our key, which a key that compares by identity must be. */
  private K keyForLoader(Load<K> load) {
    K copy = context.store().keys().copy(load.key);
    return copy.equals(load.key) ? copy : load.key;
  }

  /** A future may complete on an event loop, which must not wait for the store. */
  private void settleWithoutBlocking(
      Batch<K, V> batch,
      @Nullable Map<? extends K, ? extends V> values,
      @Nullable Throwable thrown) {
    Runnable settle = () -> settle(batch, values, thrown);
    try {
      context.store().asyncSteps().execute(settle);
    } catch (RejectedExecutionException full) {
      context.background().execute(settle);
    }
  }

  private void settle(
      Batch<K, V> batch,
      @Nullable Map<? extends K, ? extends V> values,
      @Nullable Throwable thrown) {
    Nesting.runEnding(() -> endings.settle(batch, values, thrown));
  }

  private void timeOut(Batch<K, V> batch) {
    var cause =
        new TimeoutException("it took longer than hardTimeout, " + Duration.ofNanos(hardTimeout));
    Nesting.runEnding(() -> endings.timedOut(batch, cause));
  }

  private Turn turnFor(Batch<K, V> batch, boolean onThisThread) {
    return batch.loader.borrowsTurn() ? cap.borrowed() : cap.ask(onThisThread, Nanos.FOREVER);
  }

  private void checkCame(boolean turnCame) throws TimeoutException {
    if (!turnCame) {
      context.checkOpen();
      throw cap.refusal();
    }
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

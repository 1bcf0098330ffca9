package io.redcache.internal.load;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.LoadObserver;
import io.redcache.internal.time.Nanos;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/** Blocks a caller until a load ends, unless the load may be waiting for that caller. */
final class Waits<K, V> {
  /**
   * A cycle through another node cannot be seen. So a loader waits for a load there only as long as
   * that was expected to take, within these bounds.
   */
  private static final long LEAST_WAIT_ELSEWHERE = 2 * Nanos.SECOND;

  private static final long MOST_WAIT_ELSEWHERE = 30 * Nanos.SECOND;

  private final CacheContext<K, V> context;
  private final LoadRunner<K, V> runner;
  private final Function<K, LoadCandidate<K>> takeOver;

  Waits(
      CacheContext<K, V> context, LoadRunner<K, V> runner, Function<K, LoadCandidate<K>> takeOver) {
    this.context = context;
    this.runner = runner;
    this.takeOver = takeOver;
  }

  /**
   * Returns the load's result, or null after {@code nanos} of real time.
   *
   * @param loader loads the key on this thread if waiting is not safe
   */
  @Nullable LoadResult await(LoadCandidate<K> candidate, long nanos, Loader<K, V> loader) {
    Load<K> load = candidate.load();
    if (load.result.isDone()) {
      return candidate.ownPartOf(load.result.join());
    }
    LoadObserver.Span span =
        candidate.leads() ? LoadObserver.Span.NONE : context.startSpan(LoadObserver.Activity.WAIT);
    try {
      return waitOrLoad(candidate, nanos, loader);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return failed("interrupted while waiting for a load, which goes on", e);
    } finally {
      span.end(null);
    }
  }

  private @Nullable LoadResult waitOrLoad(
      LoadCandidate<K> candidate, long nanos, Loader<K, V> loader) throws InterruptedException {
    Load<K> load = candidate.load();
    try {
      List<Load<?>> cycle = Nesting.beginWait(load);
      if (cycle.isEmpty()) {
        long since = System.nanoTime();
        if (!runner.holdsUpLoads() || isSafeInLoader(load, nanos)) {
          return resultOf(
              candidate, nanos == Nanos.FOREVER ? nanos : nanos - (System.nanoTime() - since));
        }
      } else if (cycle.stream().allMatch(Load::isInItsOwnLoader)) {
        return failed(
            "loads form a cycle: a loader needs, through the cache, the key it loads", null);
      }
    } finally {
      Nesting.endWait();
    }
    if (load.isElsewhere()) {
      return loadBeside(load, loader);
    }
    // Waiting is not safe, but no key needs itself: a batch, a callback or a queue is in the way.
    LoadCandidate<K> own = takeOver.apply(load.key);
    runner.runHere(List.of(own.load()), loader);
    return resultOf(own, nanos);
  }

  /**
   * The other load keeps its lease. Were it merely slow, taking that would keep it from ever
   * landing.
   */
  private LoadResult loadBeside(Load<K> load, Loader<K, V> loader) {
    try {
      V value = runner.loadUnshared(context.store().keys().copy(load.key), loader);
      return value == null ? new LoadResult.Found(null) : new LoadResult.Unstored(value);
    } catch (CacheLoaderException e) {
      return new LoadResult.Failed(e);
    }
  }

  /** Waits, for {@code nanos} at most, until it is clear whether a loader may go on waiting. */
  private boolean isSafeInLoader(Load<?> load, long nanos) throws InterruptedException {
    if (load.isElsewhere()) {
      long expected = load.lease.until() - context.store().now();
      long limit = Math.max(LEAST_WAIT_ELSEWHERE, Math.min(MOST_WAIT_ELSEWHERE, expected));
      return nanos <= limit || block(load.result, limit) != null;
    }
    // We hold a thread of the executor or a turn, which a load that is queued behind us may need.
    block(load.queuedOrDone(), nanos);
    return !load.queued || load.result.isDone();
  }

  private static @Nullable LoadResult resultOf(LoadCandidate<?> candidate, long nanos)
      throws InterruptedException {
    LoadResult result = block(candidate.load().result, nanos);
    return result == null ? null : candidate.ownPartOf(result);
  }

  private static <T> @Nullable T block(Future<T> future, long nanos) throws InterruptedException {
    try {
      return nanos == Nanos.FOREVER ? future.get() : future.get(nanos, NANOSECONDS);
    } catch (TimeoutException e) {
      return null;
    } catch (ExecutionException e) {
      throw new AssertionError("A load's result never fails", e);
    }
  }

  private LoadResult failed(String message, @Nullable Throwable cause) {
    return new LoadResult.Failed(new CacheLoaderException(context.about(message), cause));
  }
}

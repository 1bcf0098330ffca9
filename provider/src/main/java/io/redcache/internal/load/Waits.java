package io.redcache.internal.load;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.time.Nanos;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/** Blocks a caller until a load ends, unless the load may be waiting for that caller. */
public final class Waits<K, V> {
  /** A cycle through another node cannot be seen, so a loader waits only this long for one. */
  private static final long NESTED_WAIT_ELSEWHERE = 2 * Nanos.SECOND;

  private final CacheContext<K, V> context;
  private final Loads<K> loads;
  private final LoadRunner<K, V> runner;

  public Waits(CacheContext<K, V> context, Loads<K> loads, LoadRunner<K, V> runner) {
    this.context = context;
    this.loads = loads;
    this.runner = runner;
  }

  /**
   * Returns the load's outcome, or null after {@code nanos} of real time.
   *
   * @param source loads the key on this thread if waiting is not safe
   */
  public @Nullable Outcome await(Load<K> load, long nanos, Source<K, V> source) {
    try {
      return load.result.isDone() ? load.result.join() : waitOrLoad(load, nanos, source);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return failed("interrupted while waiting for a load, which goes on", e);
    }
  }

  private @Nullable Outcome waitOrLoad(Load<K> load, long nanos, Source<K, V> source)
      throws InterruptedException {
    try {
      List<Load<?>> cycle = Nesting.beginWait(load);
      if (cycle.isEmpty()) {
        long since = System.nanoTime();
        if (!Nesting.isInsideLoader()) {
          return block(load.result, nanos);
        }
        if (isSafeInLoader(load, nanos)) {
          return block(
              load.result, nanos == Nanos.FOREVER ? nanos : nanos - (System.nanoTime() - since));
        }
      } else if (cycle.stream().allMatch(Load::isInItsOwnLoader)) {
        return failed(
            "loads form a cycle: a loader needs, through the cache, the key it loads", null);
      }
    } finally {
      Nesting.endWait();
    }
    // Waiting is not safe, but no key needs itself: a batch, a callback or a queue is in the way.
    Load<K> own = loads.takeOver(load.key).load();
    runner.runHere(List.of(own), source);
    return block(own.result, nanos);
  }

  /** Waits, for {@code nanos} at most, until it is clear whether a loader may go on waiting. */
  private static boolean isSafeInLoader(Load<?> load, long nanos) throws InterruptedException {
    if (load.bid == null) {
      return nanos <= NESTED_WAIT_ELSEWHERE || block(load.result, NESTED_WAIT_ELSEWHERE) != null;
    }
    // A queued load may be waiting for the very thread that we occupy.
    block(load.queuedOrDone, nanos);
    return !load.queued || load.result.isDone();
  }

  private static <T> @Nullable T block(Future<T> future, long nanos) throws InterruptedException {
    try {
      return nanos == Nanos.FOREVER ? future.get() : future.get(nanos, NANOSECONDS);
    } catch (TimeoutException e) {
      return null;
    } catch (ExecutionException e) {
      throw new AssertionError("An outcome never fails", e);
    }
  }

  private Outcome failed(String message, @Nullable Throwable cause) {
    return new Outcome.Failed(new CacheLoaderException(context.about(message), cause));
  }
}

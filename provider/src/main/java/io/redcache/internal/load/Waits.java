package io.redcache.internal.load;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.time.Nanos;
import java.util.List;
import java.util.concurrent.ExecutionException;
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
    if (load.outcome.isDone()) {
      return block(load, nanos);
    }
    try {
      List<Load<?>> cycle = Nesting.beginWait(load);
      if (cycle.isEmpty() && !Nesting.isInsideLoader()) {
        return block(load, nanos);
      }
      // A cycle through a batch, a listener or a callback is no cycle between the keys themselves.
      if (!cycle.isEmpty() && cycle.stream().allMatch(each -> each.alone && !each.hasEnded())) {
        return failed(
            "loads form a cycle: a loader needs, through the cache, the key it loads", null);
      }
      // A queued load may be waiting for the very thread that we occupy.
      if (cycle.isEmpty() && !load.queued) {
        if (load.bid != null || nanos <= NESTED_WAIT_ELSEWHERE) {
          return block(load, nanos);
        }
        Outcome outcome = block(load, NESTED_WAIT_ELSEWHERE);
        if (outcome != null) {
          return outcome;
        }
      }
    } finally {
      Nesting.endWait();
    }
    Load<K> own = loads.takeOver(load.key).load();
    runner.runHere(List.of(own), source);
    return block(own, nanos);
  }

  private @Nullable Outcome block(Load<K> load, long nanos) {
    try {
      return nanos == Nanos.FOREVER ? load.outcome.get() : load.outcome.get(nanos, NANOSECONDS);
    } catch (TimeoutException e) {
      return null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return failed("interrupted while waiting for a load, which goes on", e);
    } catch (ExecutionException e) {
      throw new AssertionError("An outcome never fails", e);
    }
  }

  private Outcome failed(String message, @Nullable Throwable cause) {
    return new Outcome.Failed(new CacheLoaderException(context.about(message), cause));
  }
}

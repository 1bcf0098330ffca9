package io.redcache.internal.load;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.pipeline.Pipeline;
import io.redcache.internal.refresh.Bid;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.refresh.Phase;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * Ends loads: stores the value or starts the backoff, and then wakes the callers. Whatever is
 * thrown on the way, each load gets an outcome, so that nobody hangs.
 */
public final class LoadResults<K, V> {
  private record Found<K, V>(Load<K> load, @Nullable V value, Outcome.Loaded outcome) {}

  private final CacheContext<K, V> context;
  private final Statistics statistics;
  private final Pipeline<K, V> pipeline;
  private final Elections<K> elections;
  private final Loads<K> loads;

  public LoadResults(
      CacheContext<K, V> context, Pipeline<K, V> pipeline, Elections<K> elections, Loads<K> loads) {
    this.context = context;
    this.pipeline = pipeline;
    this.elections = elections;
    this.loads = loads;
    statistics = context.statistics();
  }

  /** Ends loads that were claimed and will not be run. */
  public void abandon(List<Load<K>> unstarted) {
    for (Load<K> load : unstarted) {
      if (load.end()) {
        giveUp(load, false, new Outcome.ReadAgain());
      }
    }
  }

  /** The loader answered or threw. */
  void settle(
      Batch<K, V> batch,
      @Nullable Map<? extends K, ? extends V> values,
      @Nullable Throwable thrown) {
    if (!batch.end()) {
      return;
    }
    countLoads(batch);
    Throwable cause = unwrap(thrown);
    if (cause == null) {
      succeed(batch, values);
    } else {
      fail(batch.loads, cause);
    }
    if (cause instanceof Error) {
      batch.done.completeExceptionally(cause);
    } else {
      batch.done.complete(null);
    }
  }

  void timedOut(Batch<K, V> batch, TimeoutException cause) {
    if (batch.end()) {
      batch.interruptLoader();
      countLoads(batch);
      statistics.add(Counter.HARD_TIMEOUTS, batch.loads.size());
      fail(batch.loads, cause);
      batch.done.complete(null);
    }
  }

  /** The executor is full. A refresh can be put off, but a caller with no value must hear. */
  void rejected(Batch<K, V> batch, Throwable cause) {
    if (!batch.end()) {
      return;
    }
    Outcome refused =
        new Outcome.Failed(
            new CacheLoaderException(
                context.about("the refresh executor refused a load; give it more room"), cause));
    for (Load<K> load : batch.loads) {
      Phase phase = phaseAtElection(load);
      boolean canWait = !load.renews && (phase == Phase.WINDOW || phase == Phase.STALE);
      statistics.add(Counter.DEFERRED_REFRESHES, canWait ? 1 : 0);
      giveUp(load, phase == Phase.RESERVE, canWait ? new Outcome.ReadAgain() : refused);
    }
    batch.done.complete(null);
  }

  /** Undoes the wrapping that a chain of futures adds. */
  static @Nullable Throwable unwrap(@Nullable Throwable thrown) {
    return thrown instanceof CompletionException && thrown.getCause() != null
        ? thrown.getCause()
        : thrown;
  }

  CacheLoaderException wrap(Throwable cause) {
    return cause instanceof CacheLoaderException own
        ? own
        : new CacheLoaderException(context.about("the load failed: " + cause), cause);
  }

  /**
   * Stores a batch's values. Whoever has one of its keys locked may be waiting for another, so the
   * locked keys come last, and we wait for none while callers wait for a second.
   */
  private void succeed(Batch<K, V> batch, @Nullable Map<? extends K, ? extends V> values) {
    List<Found<K, V>> locked = new ArrayList<>();
    for (Load<K> load : batch.loads) {
      Found<K, V> found = find(load, values);
      if (found != null && !store(batch, found, batch.loads.size() == 1)) {
        locked.add(found);
      }
    }
    if (locked.size() > 1) {
      locked.forEach(found -> found.load().complete(found.outcome()));
    }
    locked.forEach(found -> store(batch, found, true));
  }

  /** Returns null if the value cannot be stored, which fails its load. */
  private @Nullable Found<K, V> find(Load<K> load, @Nullable Map<? extends K, ? extends V> values) {
    try {
      V value = values == null ? null : values.get(load.key);
      return new Found<>(
          load, value, new Outcome.Loaded(value == null ? null : context.pack(value)));
    } catch (Throwable e) {
      fail(List.of(load), e);
      return null;
    }
  }

  /** Ends a load, or returns false if its key is locked and we must not wait. */
  private boolean store(Batch<K, V> batch, Found<K, V> found, boolean wait) {
    Load<K> load = found.load();
    boolean leaseEnded = false;
    try {
      if (!context.isClosed()) {
        try (Slot slot =
            wait ? context.store().lock(load.key) : context.store().tryLock(load.key)) {
          if (slot == null) {
            return false;
          }
          pipeline.storeLoaded(
              slot, load.key, bidOf(load), found.value(), found.outcome().packed(), load.renews);
        }
        leaseEnded = true;
      }
    } catch (CacheEntryListenerException | Error e) {
      batch.done.completeExceptionally(e);
    } catch (RuntimeException e) {
      context.warn("a loaded value could not be stored, and goes only to its callers", e);
    }
    if (leaseEnded) {
      loads.finish(load, bidOf(load), found.outcome());
    } else {
      giveUp(load, false, found.outcome());
    }
    return true;
  }

  private void fail(List<Load<K>> failed, Throwable cause) {
    statistics.add(Counter.FAILED_LOADS, failed.size());
    try {
      // Otherwise every caller gets the exception, and the log would only repeat it.
      if (!context.isClosed() && failed.stream().anyMatch(l -> phaseAtElection(l) != Phase.GONE)) {
        context.warn("a refresh failed, and the old value is served while it lasts", cause);
      }
    } finally {
      Outcome outcome = new Outcome.Failed(wrap(cause));
      failed.forEach(load -> giveUp(load, true, outcome));
    }
  }

  private void giveUp(Load<K> load, boolean failed, Outcome outcome) {
    try {
      if (!context.isClosed()) {
        elections.backOff(load.key, bidOf(load), failed);
      }
    } catch (RuntimeException e) {
      context.warn("a load could not give up its lease", e);
    } finally {
      loads.finish(load, bidOf(load), outcome);
    }
  }

  private void countLoads(Batch<K, V> batch) {
    if (statistics.isEnabled()) {
      statistics.add(Counter.LOADS, batch.loads.size());
      statistics.add(Counter.TOTAL_LOAD_TIME_NANOS, context.store().now() - batch.startedAt);
    }
  }

  private static Phase phaseAtElection(Load<?> load) {
    return Phase.of(bidOf(load).seen(), bidOf(load).at());
  }

  private static Bid bidOf(Load<?> load) {
    return Objects.requireNonNull(load.bid);
  }
}

package io.redcache.internal.load;

import io.redcache.EntrySettings;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.pipeline.Loaded;
import io.redcache.internal.pipeline.Publisher;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.refresh.Phase;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.TooLargeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * Ends loads: publishes the value or starts the backoff, and then wakes the callers. Whatever is
 * thrown on the way, each load gets a result.
 */
final class Endings<K, V> {
  private static final int MAX_CAUSES = 16;

  private record Found<K, V>(Load<K> load, Loaded<K, V> loaded, LoadResult result) {}

  private final CacheContext<K, V> context;
  private final Statistics statistics;
  private final Publisher<K, V> publisher;
  private final Elections<K> elections;
  private final InFlight<K> inFlight;
  private final AtomicBoolean warnedOfSize = new AtomicBoolean();

  Endings(
      CacheContext<K, V> context,
      Publisher<K, V> publisher,
      Elections<K> elections,
      InFlight<K> inFlight) {
    this.context = context;
    this.publisher = publisher;
    this.elections = elections;
    this.inFlight = inFlight;
    statistics = context.statistics();
  }

  /** Ends loads that were elected and will not be run. */
  void abandon(List<Load<K>> unstarted) {
    giveUp(unstarted.stream().filter(Load::end).toList(), false, new LoadResult.ReadAgain());
  }

  /** The loader answered or threw. */
  void settle(
      Batch<K, V> batch,
      @Nullable Map<? extends K, ? extends V> values,
      @Nullable Throwable thrown) {
    if (!batch.end()) {
      return;
    }
    Throwable cause = unwrap(thrown);
    count(batch, cause);
    if (cause == null && batch.loads.size() == 1) {
      succeedAlone(batch, find(batch, batch.loads.get(0), values));
    } else if (cause == null) {
      succeed(batch, values);
    } else if (batch.callerInterrupted || isInterruption(cause)) {
      // That says nothing of the backend, so one of the followers loads in the leader's place.
      statistics.add(Counter.FAILED_LOADS, batch.loads.size());
      giveUp(batch.loads, false, new LoadResult.LeaderOnly(new LoadResult.Failed(wrap(cause))));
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
      Objects.requireNonNull(batch.timeout).fire();
      count(batch, cause);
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
    batch.span.end(cause);
    LoadResult refused =
        new LoadResult.Failed(
            new CacheLoaderException(
                context.about("the refresh executor refused a load; give it more room"), cause));
    for (Load<K> load : batch.loads) {
      Phase phase = load.phaseAtElection();
      boolean canWait = !load.renews && (phase == Phase.WINDOW || phase == Phase.STALE);
      statistics.add(Counter.DEFERRED_REFRESHES, canWait ? 1 : 0);
      giveUp(List.of(load), phase == Phase.RESERVE, canWait ? new LoadResult.ReadAgain() : refused);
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

  /** Most batches have one key, and so no order to keep. */
  private void succeedAlone(Batch<K, V> batch, @Nullable Found<K, V> found) {
    if (found != null) {
      if (!attempt(batch, 1, () -> publisher.publish(found.loaded()))) {
        backOff(batch.loads, false);
      }
      finish(found);
    }
  }

  /**
   * Publishes a batch's values. Whoever has one of its keys locked may be waiting for another, so
   * the locked keys come last, and we wait for none while callers wait for a second.
   */
  private void succeed(Batch<K, V> batch, @Nullable Map<? extends K, ? extends V> values) {
    List<Found<K, V>> found = new ArrayList<>(batch.loads.size());
    List<Loaded<K, V>> loaded = new ArrayList<>(batch.loads.size());
    for (Load<K> load : batch.loads) {
      Found<K, V> one = find(batch, load, values);
      if (one != null) {
        found.add(one);
        loaded.add(one.loaded());
      }
    }
    publish(batch, found, () -> publisher.publishAtOnce(loaded));
    if (!found.isEmpty()) {
      publishEach(batch, found, false);
      if (found.size() > 1) {
        found.forEach(each -> each.load().complete(each.result()));
      }
      publishEach(batch, found, true);
    }
  }

  /** Leaves in the list those whose key was locked. */
  private void publishEach(Batch<K, V> batch, List<Found<K, V>> left, boolean wait) {
    List<Found<K, V>> locked = new ArrayList<>();
    for (Found<K, V> found : left) {
      List<Found<K, V>> one = new ArrayList<>(List.of(found));
      publish(batch, one, () -> publisher.publishLocked(found.loaded(), wait));
      locked.addAll(one);
    }
    left.clear();
    left.addAll(locked);
  }

  /** Runs a step, and finishes and takes from the list the loads that it stored, or failed to. */
  private void publish(Batch<K, V> batch, List<Found<K, V>> left, Runnable step) {
    boolean failed = !attempt(batch, left.size(), step);
    if (failed) {
      backOff(left.stream().map(Found::load).toList(), false);
    }
    for (Found<K, V> found : left) {
      if (failed || found.loaded().isDone()) {
        finish(found);
      }
    }
    left.removeIf(found -> failed || found.loaded().isDone());
  }

  /**
   * Runs a step that stores so many loads, and returns false if it failed or the cache is closed.
   */
  private boolean attempt(Batch<K, V> batch, int loads, Runnable step) {
    try {
      if (!context.isClosed()) {
        step.run();
        return true;
      }
    } catch (CacheEntryListenerException | Error e) {
      batch.done.completeExceptionally(e);
    } catch (RuntimeException e) {
      statistics.add(Counter.UNSTORED_LOADS, loads);
      context.warn("a loaded value could not be stored, and goes only to its callers", e);
    }
    return false;
  }

  /** A follower may have begun after a tag's removal, and must not get a value from before. */
  private void finish(Found<K, V> found) {
    inFlight.finish(
        found.load(),
        found.loaded().isOutdated() ? new LoadResult.LeaderOnly(found.result()) : found.result());
  }

  /** Returns null if the value cannot be stored, having ended its load. */
  private @Nullable Found<K, V> find(
      Batch<K, V> batch, Load<K> load, @Nullable Map<? extends K, ? extends V> values) {
    V value = null;
    try {
      value = values == null ? null : values.get(load.key);
      Object packed = value == null ? null : context.pack(value);
      var choose = batch.loader.settings();
      EntrySettings settings = choose == null ? null : choose.apply(value);
      Lease lease = load.lease;
      if (load.renews) {
        lease = new Lease(lease.id(), lease.holder(), lease.until(), true, lease.failures());
      }
      return new Found<>(
          load,
          new Loaded<>(load.key, lease, load.attempt(), value, packed, settings),
          new LoadResult.Found(packed));
    } catch (TooLargeException e) {
      statistics.count(Counter.UNSTORED_LOADS);
      if (warnedOfSize.compareAndSet(false, true)) {
        context.warn(
            "a loaded value is too large to store, and goes only to its callers. This is logged once",
            e);
      }
      giveUp(
          List.of(load),
          false,
          value == null ? new LoadResult.Failed(wrap(e)) : new LoadResult.Unstored(value));
    } catch (Throwable e) {
      fail(List.of(load), e);
    }
    return null;
  }

  private void fail(List<Load<K>> failed, Throwable cause) {
    statistics.add(Counter.FAILED_LOADS, failed.size());
    try {
      // Otherwise every caller gets the exception, and the log would only repeat it.
      if (!context.isClosed() && failed.stream().anyMatch(l -> l.phaseAtElection() != Phase.GONE)) {
        context.warn("a refresh failed, and the old value is served while it lasts", cause);
      }
    } finally {
      giveUp(failed, true, new LoadResult.Failed(wrap(cause)));
    }
  }

  private void giveUp(List<Load<K>> loads, boolean failed, LoadResult result) {
    try {
      backOff(loads, failed);
    } finally {
      loads.forEach(load -> inFlight.finish(load, result));
    }
  }

  private void backOff(List<Load<K>> loads, boolean failed) {
    try {
      if (!context.isClosed() && !loads.isEmpty()) {
        Map<K, LeaseRequest> pauses = new LinkedHashMap<>();
        loads.forEach(
            load ->
                pauses.put(
                    load.key, elections.toBackOff(load.attempt().seen(), load.lease, failed)));
        context.store().replaceLeases(pauses);
      }
    } catch (RuntimeException e) {
      context.warn("a load could not give up its lease", e);
    }
  }

  private void count(Batch<K, V> batch, @Nullable Throwable failure) {
    batch.span.end(failure);
    if (statistics.isEnabled()) {
      statistics.add(Counter.LOADS, batch.loads.size());
      statistics.add(Counter.TOTAL_LOAD_TIME_NANOS, batch.age(context.store().now()));
    }
  }

  /** A loader may wrap the exception and leave the thread's flag cleared. */
  private static boolean isInterruption(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(cause -> cause instanceof InterruptedException);
  }
}

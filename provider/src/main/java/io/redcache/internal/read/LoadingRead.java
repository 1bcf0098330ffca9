package io.redcache.internal.read;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.load.LoadCandidate;
import io.redcache.internal.load.LoadResult;
import io.redcache.internal.load.Loads;
import io.redcache.internal.refresh.Phase;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Store;
import io.redcache.internal.time.Nanos;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One read of one key with a loader. Its decisions are the same whether or not its caller blocks.
 */
final class LoadingRead<K, V> {
  final K key;
  private final CacheContext<K, V> context;
  private final Statistics statistics;
  private final Serving<K, V> serving;
  private final Loads<K, V> loads;
  private final boolean inBulk;

  /** Whether this read has been counted as a hit or a miss. */
  private boolean counted;

  private @Nullable Entry entry;
  private long now;
  private boolean refreshes;
  private @Nullable LoadCandidate<K> candidate;
  private boolean waits;
  private @Nullable V value;

  LoadingRead(
      CacheContext<K, V> context, Serving<K, V> serving, Loads<K, V> loads, K key, boolean inBulk) {
    this.context = context;
    this.serving = serving;
    this.loads = loads;
    this.key = key;
    this.inBulk = inBulk;
    statistics = context.statistics();
  }

  /** Decides on an entry, with as many elections as that takes. */
  void decide(@Nullable Entry found) {
    for (LoadCandidate<K> next = examine(found); next != null; next = elected()) {
      loads.elect(next);
    }
  }

  /**
   * Looks at an entry. Returns a candidate that must go to an election, or null if it has decided.
   */
  @Nullable LoadCandidate<K> examine(@Nullable Entry found) {
    entry = found;
    now = context.store().now();
    candidate = null;
    waits = false;
    if (found != null && found.value() == null && now < found.expiresAt()) {
      countMiss();
      statistics.count(Counter.NEGATIVE_HITS);
      return null;
    }
    Serving.Action action = serving.decide(key, found, now);
    refreshes = action == Serving.Action.REFRESH;
    if (found == null || action == Serving.Action.LOAD) {
      candidate = loads.toShare(key, found, now);
    } else if (counted) {
      // It has waited once already, and a full executor would refuse a refresh again.
      value = context.valueOf(found);
    } else {
      examineServable(found);
    }
    return candidate;
  }

  /** Goes on after the election, and answers as {@link #examine}. */
  @Nullable LoadCandidate<K> elected() {
    LoadCandidate<K> decided = Objects.requireNonNull(candidate);
    if (!refreshes && !decided.hasLoad()) {
      return examine(decided.entry());
    }
    if (!refreshes) {
      statistics.add(Counter.SHARED_LOADS, counted || decided.leads() ? 0 : 1);
      countMiss();
      waits = true;
    } else if (!counted && decided.leads()) {
      serving.miss(entry, now);
      counted = true;
      waits = true;
    } else if (!counted) {
      serve(Objects.requireNonNull(entry));
    }
    return null;
  }

  /** This read's part in a load. If it leads one, its caller must run or abandon that. */
  @Nullable LoadCandidate<K> candidate() {
    return candidate;
  }

  /** Whether the answer is the result of that load. */
  boolean waits() {
    return waits;
  }

  /** The answer, once it no longer waits. */
  @Nullable V value() {
    return value;
  }

  /** How long the caller waits for the load before it tries {@link #takeOldValue}. */
  long patience() {
    return Phase.of(entry, now) == Phase.GONE
        ? Nanos.FOREVER
        : context.configuration().getSoftTimeout().map(Nanos::of).orElse(Nanos.FOREVER);
  }

  /** The old value, if there still is one to serve. It may be called on any thread. */
  @Nullable V takeOldValue() {
    V old = serving.fallback(key, false);
    statistics.add(Counter.SOFT_TIMEOUTS, old == null ? 0 : 1);
    return old;
  }

  /** Takes a load's result. Returns false if the key must be read again, and throws its failure. */
  boolean accept(LoadResult result) {
    if (result instanceof LoadResult.ReadAgain) {
      context.checkOpen();
      return false;
    }
    if (result instanceof LoadResult.Failed failed) {
      value = serving.fallback(key, true);
      if (value == null) {
        throw failed.failure();
      }
    } else {
      value = result.value(context);
    }
    return true;
  }

  void settleFor(V old) {
    value = old;
  }

  private void examineServable(Entry found) {
    boolean inBackground = refreshes && context.configuration().isBackgroundRefresh();
    // Unpacked before the election, so that nothing can fail between winning a load and running it.
    if (inBackground) {
      serve(found);
    }
    if (refreshes) {
      Store<K, V> store = context.store();
      candidate =
          loads.toRefresh(
              key,
              found,
              inBulk ? store.knownLease(key, found) : store.recentLease(key, found),
              now);
    }
    if (candidate == null && !inBackground) {
      serve(found);
    }
  }

  private void serve(Entry found) {
    value = serving.hit(found, now);
    counted = true;
  }

  private void countMiss() {
    statistics.add(Counter.MISSES, counted ? 0 : 1);
    counted = true;
  }
}

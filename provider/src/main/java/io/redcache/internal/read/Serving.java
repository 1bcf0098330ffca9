package io.redcache.internal.read;

import io.redcache.RefreshMode;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.expiry.Expiry;
import io.redcache.internal.pipeline.Reclaimer;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.refresh.Phase;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import org.jspecify.annotations.Nullable;

/** The rules that all reads share: when an entry may be served, and how that is counted. */
public final class Serving<K, V> {
  /** What a read does about the entry that it found. */
  enum Action {
    SERVE,
    /** Stand for election to refresh it, and serve it if that is lost. */
    REFRESH,
    /** There is no value to serve, unless a load fails. */
    LOAD
  }

  private final CacheContext<K, V> context;
  private final Statistics statistics;
  private final Expiry<K> expiry;
  private final Elections<K> elections;
  private final Reclaimer<K, V> reclaimer;

  public Serving(
      CacheContext<K, V> context,
      Expiry<K> expiry,
      Elections<K> elections,
      Reclaimer<K, V> reclaimer) {
    this.context = context;
    this.expiry = expiry;
    this.elections = elections;
    this.reclaimer = reclaimer;
    statistics = context.statistics();
  }

  /** Decides on one read, which the expiry policy hears of. */
  Action decide(K key, @Nullable Entry entry, long now) {
    Phase phase = Phase.of(entry, now);
    if (entry == null || phase == Phase.GONE) {
      if (entry != null && entry.value() != null) {
        reclaimer.noticed(key);
      }
      return Action.LOAD;
    }
    if (expiry.access(key, entry, now) || (phase != Phase.FRESH && isOff())) {
      return entry.isLive(now) ? Action.SERVE : Action.LOAD;
    }
    return switch (phase) {
      case WINDOW -> elections.drawsEarlyMiss(entry, now) ? Action.REFRESH : Action.SERVE;
      case STALE -> Action.REFRESH;
      case RESERVE -> elections.isFailing(key, entry, now) ? Action.REFRESH : Action.LOAD;
      default -> Action.SERVE;
    };
  }

  V hit(Entry entry, long now) {
    statistics.countHit();
    return serve(entry, now, true);
  }

  void miss(@Nullable Entry entry, long now) {
    statistics.count(Counter.MISSES);
    if (entry != null && entry.isLive(now)) {
      statistics.count(Counter.EARLY_MISSES);
    }
  }

  /**
   * The value for a read whose load failed or is taking too long. The key is read again, because
   * its entry may have been removed or run out meanwhile.
   */
  @Nullable V fallback(K key, boolean loadFailed) {
    Entry entry = context.isClosed() ? null : context.store().peek(key);
    long now = context.store().now();
    if (entry == null
        || Phase.of(entry, now) == Phase.GONE
        || (!entry.isLive(now) && (expiry.access(key, entry, now) || isOff()))) {
      return null;
    }
    return serve(
        entry,
        now,
        loadFailed || (now >= entry.staleUntil() && elections.isFailing(key, entry, now)));
  }

  /** Takes whether loads are failing, which matters only past the stale bound. */
  private V serve(Entry entry, long now, boolean failing) {
    if (now >= entry.expiresAt()) {
      statistics.count(Counter.STALE_SERVES);
      statistics.add(Counter.STALE_ON_ERROR_SERVES, failing && now >= entry.staleUntil() ? 1 : 0);
    }
    return context.valueOf(entry);
  }

  /** An entry may have a window or a stale span from before the mode was changed. */
  private boolean isOff() {
    return context.configuration().getRefreshMode() == RefreshMode.OFF;
  }
}

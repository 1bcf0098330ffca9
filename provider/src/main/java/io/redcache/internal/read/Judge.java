package io.redcache.internal.read;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.pipeline.Reclaimer;
import io.redcache.internal.refresh.Phase;
import io.redcache.internal.refresh.Refreshing;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import org.jspecify.annotations.Nullable;

/** The rules that all reads share: when an entry may be served, and how that is counted. */
public final class Judge<K, V> {
  private final CacheContext<K, V> context;
  private final Statistics statistics;
  private final Refreshing<K> refreshing;
  private final Reclaimer<K, V> reclaimer;

  public Judge(CacheContext<K, V> context, Refreshing<K> refreshing, Reclaimer<K, V> reclaimer) {
    this.context = context;
    this.refreshing = refreshing;
    this.reclaimer = reclaimer;
    statistics = context.statistics();
  }

  /** Judges one read, which the expiry policy hears of. */
  Verdict judge(K key, Entry entry, long now) {
    Phase phase = Phase.of(entry, now);
    if (phase == Phase.GONE) {
      if (entry.value() != null) {
        reclaimer.noticed(key);
      }
      return Verdict.MISS;
    }
    if (refreshing.expiry().access(key, entry, now)) {
      return entry.isLive(now) ? Verdict.SERVE : Verdict.MISS;
    }
    return switch (phase) {
      case WINDOW ->
          refreshing.elections().drawsEarlyMiss(entry, now) ? Verdict.CONTEST : Verdict.SERVE;
      case STALE -> Verdict.CONTEST;
      case RESERVE ->
          refreshing.elections().isFailing(key, entry, now) ? Verdict.CONTEST : Verdict.MISS;
      default -> Verdict.SERVE;
    };
  }

  V hit(Entry entry, long now) {
    statistics.countHit();
    return serve(entry, now);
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
  @Nullable V fallback(K key) {
    Entry entry = context.isClosed() ? null : context.store().peek(key);
    long now = context.store().now();
    if (entry == null || Phase.of(entry, now) == Phase.GONE) {
      return null;
    }
    return entry.isLive(now) || !refreshing.expiry().access(key, entry, now)
        ? serve(entry, now)
        : null;
  }

  private V serve(Entry entry, long now) {
    if (now >= entry.expiresAt()) {
      statistics.count(Counter.STALE_SERVES);
      statistics.add(Counter.STALE_ON_ERROR_SERVES, now >= entry.staleUntil() ? 1 : 0);
    }
    return context.valueOf(entry);
  }
}

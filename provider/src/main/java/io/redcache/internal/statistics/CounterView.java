package io.redcache.internal.statistics;

import io.redcache.RedCacheStatistics;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Presents counters, live or copied, as the public statistics. */
record CounterView(ToLongFunction<Counter> counts) implements RedCacheStatistics {
  @Override
  public long getHits() {
    return counts.applyAsLong(Counter.HITS);
  }

  @Override
  public long getMisses() {
    return counts.applyAsLong(Counter.MISSES);
  }

  @Override
  public long getPuts() {
    return counts.applyAsLong(Counter.PUTS);
  }

  @Override
  public long getRemovals() {
    return counts.applyAsLong(Counter.REMOVALS);
  }

  @Override
  public long getEvictions() {
    return counts.applyAsLong(Counter.EVICTIONS);
  }

  @Override
  public long getExpirations() {
    return counts.applyAsLong(Counter.EXPIRATIONS);
  }

  @Override
  public long getEarlyMisses() {
    return counts.applyAsLong(Counter.EARLY_MISSES);
  }

  @Override
  public long getStaleServes() {
    return counts.applyAsLong(Counter.STALE_SERVES);
  }

  @Override
  public long getLoads() {
    return counts.applyAsLong(Counter.LOADS);
  }

  @Override
  public long getSharedLoads() {
    return counts.applyAsLong(Counter.SHARED_LOADS);
  }

  @Override
  public long getFailedLoads() {
    return counts.applyAsLong(Counter.FAILED_LOADS);
  }

  @Override
  public long getTotalLoadTimeNanos() {
    return counts.applyAsLong(Counter.TOTAL_LOAD_TIME_NANOS);
  }

  @Override
  public long getExpiredLeases() {
    return counts.applyAsLong(Counter.EXPIRED_LEASES);
  }

  @Override
  public long getLateRefreshes() {
    return counts.applyAsLong(Counter.LATE_REFRESHES);
  }

  @Override
  public long getStaleOnErrorServes() {
    return counts.applyAsLong(Counter.STALE_ON_ERROR_SERVES);
  }

  @Override
  public long getBackgroundRefreshes() {
    return counts.applyAsLong(Counter.BACKGROUND_REFRESHES);
  }

  @Override
  public long getSoftTimeouts() {
    return counts.applyAsLong(Counter.SOFT_TIMEOUTS);
  }

  @Override
  public long getHardTimeouts() {
    return counts.applyAsLong(Counter.HARD_TIMEOUTS);
  }

  @Override
  public long getColdKeyWaits() {
    return counts.applyAsLong(Counter.COLD_KEY_WAITS);
  }

  @Override
  public long getColdKeyTimeouts() {
    return counts.applyAsLong(Counter.COLD_KEY_TIMEOUTS);
  }

  @Override
  public long getJitteredLifetimes() {
    return counts.applyAsLong(Counter.JITTERED_LIFETIMES);
  }

  @Override
  public long getDeferredRefreshes() {
    return counts.applyAsLong(Counter.DEFERRED_REFRESHES);
  }

  @Override
  public long getNegativeHits() {
    return counts.applyAsLong(Counter.NEGATIVE_HITS);
  }

  @Override
  public long getDroppedEvents() {
    return counts.applyAsLong(Counter.DROPPED_EVENTS);
  }

  @Override
  public long getUnreadableEntries() {
    return counts.applyAsLong(Counter.UNREADABLE_ENTRIES);
  }

  @Override
  public long getDroppedPuts() {
    return counts.applyAsLong(Counter.DROPPED_PUTS);
  }

  @Override
  public long getDelayedLoads() {
    return counts.applyAsLong(Counter.DELAYED_LOADS);
  }

  @Override
  public long getUnstoredLoads() {
    return counts.applyAsLong(Counter.UNSTORED_LOADS);
  }

  @Override
  public long getOutages() {
    return counts.applyAsLong(Counter.OUTAGES);
  }

  @Override
  public long getRecoveries() {
    return counts.applyAsLong(Counter.RECOVERIES);
  }

  @Override
  public String toString() {
    return Arrays.stream(Counter.values())
        .map(counter -> counter.name().toLowerCase(Locale.ROOT) + "=" + counts.applyAsLong(counter))
        .collect(Collectors.joining(", ", "RedCacheStatistics[", "]"));
  }
}

package io.redcache;

import javax.management.MXBean;

/**
 * A cache's counters in this JVM. They advance while statistics are enabled, and the standard
 * bean's {@code clear} resets them.
 *
 * <p>{@link RedCache#statistics()} returns a snapshot. The live values are the JMX bean {@code
 * io.redcache:type=RedCacheStatistics,CacheManager=<uri>,Cache=<name>}.
 *
 * <p>Later releases may add counters, so do not implement this interface.
 */
@MXBean
public interface RedCacheStatistics {
  /** {@return reads that were given a cached value, stale serves included} */
  long getHits();

  /** {@return reads that were not given a cached value, early misses included} */
  long getMisses();

  /** {@return values written by callers; loads are not puts} */
  long getPuts();

  /** {@return live entries removed by callers} */
  long getRemovals();

  /** {@return entries dropped to keep to the maximum size} */
  long getEvictions();

  /** {@return expired entries that were reclaimed or overwritten} */
  long getExpirations();

  /** {@return reads of a live entry that missed so that it would be refreshed} */
  long getEarlyMisses();

  /** {@return reads that were given a value past its expiry} */
  long getStaleServes();

  /** {@return loads that the cache ran, one for each key, failed ones included} */
  long getLoads();

  /** {@return reads that waited for another caller's load instead of making their own} */
  long getSharedLoads();

  /** {@return loads that threw or timed out} */
  long getFailedLoads();

  /** {@return the time spent in loaders, in nanoseconds} */
  long getTotalLoadTimeNanos();

  /** {@return elections held because the previous refresher did not write in time} */
  long getExpiredLeases();

  /** {@return refreshes that ended after expiry, each of which widens an adaptive window} */
  long getLateRefreshes();

  /** {@return stale serves made because loads were failing} */
  long getStaleOnErrorServes();

  /** {@return refreshes handed to the executor while the reader went on} */
  long getBackgroundRefreshes();

  /** {@return reads that stopped waiting for a load and took the old value} */
  long getSoftTimeouts();

  /** {@return loads that were failed for taking too long} */
  long getHardTimeouts();

  /** {@return reads that waited for another caller to put a cold key} */
  long getColdKeyWaits();

  /** {@return cold-key waits that ended with no value} */
  long getColdKeyTimeouts();

  /** {@return lifetimes that jitter shortened} */
  long getJitteredLifetimes();

  /** {@return refreshes put off because the cap was reached or the executor was full} */
  long getDeferredRefreshes();

  /** {@return misses answered from a cached absence, with no load} */
  long getNegativeHits();

  /** {@return events that a stuck asynchronous listener never got} */
  long getDroppedEvents();

  /** {@return reads of a cluster entry that could not be decoded} */
  long getUnreadableEntries();

  /** {@return puts that were not stored, because a write or removal came after their miss} */
  long getDroppedPuts();

  /** {@return loads that waited for their turn under the cap on concurrent loads} */
  long getDelayedLoads();

  /** {@return loaded values that went to their callers but could not be stored} */
  long getUnstoredLoads();

  /** {@return the times that the cache lost its shared store and carried on without it} */
  long getOutages();

  /** {@return the times that the cache went back to its shared store after an outage} */
  long getRecoveries();
}

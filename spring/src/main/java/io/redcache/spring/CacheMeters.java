package io.redcache.spring;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.cache.CacheMeterBinder;
import io.redcache.RedCacheStatistics;
import java.util.List;
import java.util.function.ToLongFunction;

/** One cache's meters: Micrometer's standard ones with the tags that Boot adds, and RedCache's. */
final class CacheMeters extends CacheMeterBinder<MeteredCache> {
  private record Counter(String name, String meaning, ToLongFunction<RedCacheStatistics> value) {}

  private static final List<Counter> COUNTERS =
      List.of(
          new Counter(
              "cache.removals", "Live entries removed by callers", RedCacheStatistics::getRemovals),
          new Counter(
              "redcache.expirations",
              "Expired entries that were reclaimed or overwritten",
              RedCacheStatistics::getExpirations),
          new Counter(
              "redcache.early.misses",
              "Reads of a live entry that missed to refresh it",
              RedCacheStatistics::getEarlyMisses),
          new Counter(
              "redcache.stale.serves",
              "Reads given a value past its expiry",
              RedCacheStatistics::getStaleServes),
          new Counter(
              "redcache.shared.loads",
              "Reads that waited for another caller's load",
              RedCacheStatistics::getSharedLoads),
          new Counter(
              "redcache.failed.loads",
              "Loads that threw or timed out",
              RedCacheStatistics::getFailedLoads),
          new Counter(
              "redcache.expired.leases",
              "Refreshers that did not write in time",
              RedCacheStatistics::getExpiredLeases),
          new Counter(
              "redcache.late.refreshes",
              "Refreshes that ended after expiry",
              RedCacheStatistics::getLateRefreshes),
          new Counter(
              "redcache.stale.on.error.serves",
              "Stale serves while loads were failing",
              RedCacheStatistics::getStaleOnErrorServes),
          new Counter(
              "redcache.background.refreshes",
              "Refreshes handed to the executor",
              RedCacheStatistics::getBackgroundRefreshes),
          new Counter(
              "redcache.soft.timeouts",
              "Reads that gave up waiting and took the old value",
              RedCacheStatistics::getSoftTimeouts),
          new Counter(
              "redcache.hard.timeouts",
              "Loads failed for taking too long",
              RedCacheStatistics::getHardTimeouts),
          new Counter(
              "redcache.cold.key.waits",
              "Reads that waited for the put of a cold key",
              RedCacheStatistics::getColdKeyWaits),
          new Counter(
              "redcache.cold.key.timeouts",
              "Cold-key waits that ended with no value",
              RedCacheStatistics::getColdKeyTimeouts),
          new Counter(
              "redcache.jittered.lifetimes",
              "Lifetimes that jitter shortened",
              RedCacheStatistics::getJitteredLifetimes),
          new Counter(
              "redcache.deferred.refreshes",
              "Refreshes put off by the cap or a full executor",
              RedCacheStatistics::getDeferredRefreshes),
          new Counter(
              "redcache.negative.hits",
              "Misses answered from a cached absence",
              RedCacheStatistics::getNegativeHits),
          new Counter(
              "redcache.dropped.events",
              "Events that a stuck listener never got",
              RedCacheStatistics::getDroppedEvents),
          new Counter(
              "redcache.unreadable.entries",
              "Cluster entries that could not be decoded",
              RedCacheStatistics::getUnreadableEntries),
          new Counter(
              "redcache.dropped.puts",
              "Puts that a write or removal had overtaken",
              RedCacheStatistics::getDroppedPuts),
          new Counter(
              "redcache.delayed.loads",
              "Loads that waited for their turn",
              RedCacheStatistics::getDelayedLoads),
          new Counter(
              "redcache.unstored.loads",
              "Loaded values that could not be stored",
              RedCacheStatistics::getUnstoredLoads),
          new Counter(
              "redcache.outages",
              "Times that the cache carried on without its store",
              RedCacheStatistics::getOutages),
          new Counter(
              "redcache.recoveries",
              "Times that the cache went back to its store",
              RedCacheStatistics::getRecoveries));

  private final MeteredCache cache;

  CacheMeters(MeteredCache cache) {
    super(cache, cache.name(), Tags.of("cache.manager", "cacheManager", "name", cache.name()));
    this.cache = cache;
  }

  @Override
  protected Long size() {
    return cache.size();
  }

  @Override
  protected long hitCount() {
    return cache.statistics().getHits();
  }

  @Override
  protected Long missCount() {
    return cache.statistics().getMisses();
  }

  @Override
  protected Long evictionCount() {
    return cache.statistics().getEvictions();
  }

  @Override
  protected long putCount() {
    return cache.statistics().getPuts();
  }

  @Override
  protected void bindImplementationSpecificMetrics(MeterRegistry registry) {
    for (Counter counter : COUNTERS) {
      FunctionCounter.builder(
              counter.name(),
              cache,
              live -> (double) counter.value().applyAsLong(live.statistics()))
          .description(counter.meaning())
          .tags(getTagsWithCacheName())
          .register(registry);
    }
    FunctionTimer.builder(
            "redcache.loads",
            cache,
            live -> live.statistics().getLoads(),
            live -> (double) live.statistics().getTotalLoadTimeNanos(),
            NANOSECONDS)
        .description("Loads that the cache ran")
        .tags(getTagsWithCacheName())
        .register(registry);
  }
}

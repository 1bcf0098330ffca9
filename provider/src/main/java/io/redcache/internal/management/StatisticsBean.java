package io.redcache.internal.management;

import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import javax.cache.management.CacheStatisticsMXBean;

/** The specification's view of a cache's statistics. */
record StatisticsBean(Statistics statistics) implements CacheStatisticsMXBean {
  @Override
  public void clear() {
    statistics.clear();
  }

  @Override
  public long getCacheHits() {
    return statistics.sum(Counter.HITS);
  }

  @Override
  public long getCacheMisses() {
    return statistics.sum(Counter.MISSES);
  }

  @Override
  public long getCachePuts() {
    return statistics.sum(Counter.PUTS);
  }

  @Override
  public long getCacheRemovals() {
    return statistics.sum(Counter.REMOVALS);
  }

  @Override
  public long getCacheEvictions() {
    return statistics.sum(Counter.EVICTIONS);
  }

  @Override
  public long getCacheGets() {
    return getCacheHits() + getCacheMisses();
  }

  @Override
  public float getCacheHitPercentage() {
    return percentage(getCacheHits(), getCacheMisses());
  }

  @Override
  public float getCacheMissPercentage() {
    return percentage(getCacheMisses(), getCacheHits());
  }

  @Override
  public float getAverageGetTime() {
    return statistics.getTime().meanMicros();
  }

  @Override
  public float getAveragePutTime() {
    return statistics.putTime().meanMicros();
  }

  @Override
  public float getAverageRemoveTime() {
    return statistics.removeTime().meanMicros();
  }

  private static float percentage(long part, long rest) {
    return part == 0 ? 0 : 100f * part / (part + rest);
  }
}

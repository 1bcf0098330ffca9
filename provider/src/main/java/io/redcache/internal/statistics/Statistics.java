package io.redcache.internal.statistics;

import io.redcache.RedCacheStatistics;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/** One cache's counters and timers. While it is disabled, recording costs one read of a flag. */
@SuppressWarnings("EnumOrdinal") // The ordinals index an array and never leave this class.
public final class Statistics {
  private final LongAdder[] counts = new LongAdder[Counter.values().length];
  private final HitCounter hits = new HitCounter();
  private final SampledTimer getTime = new SampledTimer(this);
  private final SampledTimer putTime = new SampledTimer(this);
  private final SampledTimer removeTime = new SampledTimer(this);
  private volatile boolean enabled;

  public Statistics() {
    Arrays.setAll(counts, i -> new LongAdder());
  }

  public boolean isEnabled() {
    return enabled;
  }

  public void setEnabled(boolean enabled) {
    this.enabled = enabled;
  }

  /** Counts a hit, more cheaply than {@link #count} would. */
  public void countHit() {
    if (enabled) {
      hits.increment();
    }
  }

  public void count(Counter counter) {
    add(counter, 1);
  }

  public void add(Counter counter, long amount) {
    if (enabled) {
      counts[counter.ordinal()].add(amount);
    }
  }

  public long sum(Counter counter) {
    return counts[counter.ordinal()].sum() + (counter == Counter.HITS ? hits.sum() : 0);
  }

  public SampledTimer getTime() {
    return getTime;
  }

  public SampledTimer putTime() {
    return putTime;
  }

  public SampledTimer removeTime() {
    return removeTime;
  }

  public RedCacheStatistics live() {
    return new CounterView(this::sum);
  }

  public RedCacheStatistics snapshot() {
    long[] copy = Arrays.stream(Counter.values()).mapToLong(this::sum).toArray();
    return new CounterView(counter -> copy[counter.ordinal()]);
  }

  public void clear() {
    for (LongAdder count : counts) {
      count.reset();
    }
    hits.reset();
    getTime.clear();
    putTime.clear();
    removeTime.clear();
  }
}

package io.redcache.internal.statistics;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;

/**
 * The mean time of an operation. Two readings of the clock cost several times as much as a hit, so
 * after the first thousand calls one in 128 is timed, and stands for the others.
 */
public final class SampledTimer {
  private static final long UNTIMED = Long.MIN_VALUE;
  private static final int EXACT_CALLS = 1_000;
  private static final int SAMPLE_PERIOD = 128;

  private final Statistics statistics;
  private final LongAdder nanos = new LongAdder();
  private final LongAdder operations = new LongAdder();
  private volatile boolean sampling;

  SampledTimer(Statistics statistics) {
    this.statistics = statistics;
  }

  /** Returns the value to pass to {@link #stop}. */
  public long start() {
    if (!statistics.isEnabled()
        || (sampling && ThreadLocalRandom.current().nextInt(SAMPLE_PERIOD) != 0)) {
      return UNTIMED;
    }
    return System.nanoTime();
  }

  /** Records a call that covered {@code keys} operations. */
  public void stop(long started, int keys) {
    if (started != UNTIMED) {
      record(System.nanoTime() - started, keys);
    }
  }

  private void record(long elapsed, int keys) {
    long weight = sampling ? SAMPLE_PERIOD : 1;
    nanos.add(weight * elapsed);
    operations.add(weight * keys);
    if (!sampling && operations.sum() >= EXACT_CALLS) {
      sampling = true;
    }
  }

  public float meanMicros() {
    long count = operations.sum();
    return count == 0 ? 0 : nanos.sum() / 1_000f / count;
  }

  void clear() {
    sampling = false;
    nanos.reset();
    operations.reset();
  }
}

package io.redcache.lab.load;

import java.util.SplittableRandom;

/** The times of a seeded Poisson process, in nanoseconds from its start. */
public final class Arrivals {
  private final SplittableRandom random;
  private final double meanGap;
  private long time;

  /** Creates a process with this many arrivals a second. */
  public Arrivals(int rate, long seed) {
    random = new SplittableRandom(seed);
    meanGap = 1e9 / rate;
  }

  /** {@return the time of the next arrival} */
  public long next() {
    time += Math.round(random.nextExponential() * meanGap);
    return time;
  }
}

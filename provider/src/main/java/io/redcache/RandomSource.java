package io.redcache;

import java.io.Serializable;

/**
 * The randomness behind early misses and lifetime jitter. Replace it to make a test repeatable:
 * {@code new Random(42)::nextDouble} is seeded, and {@code () -> 0} misses as early as it can.
 */
@FunctionalInterface
public interface RandomSource extends Serializable {
  /**
   * Draws a number. Any thread may call this.
   *
   * @return a uniform value from 0 inclusive to 1 exclusive
   */
  double nextDouble();
}

package io.redcache.lab.bench;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;

/** Keys and the order in which they are read. */
final class Keys {
  private Keys() {}

  /**
   * Spreads ranks over all integers, one to one, so that hot keys are not neighbours in a table.
   */
  static int scramble(int rank) {
    int mixed = rank * 0x9E3779B9;
    return (mixed ^ (mixed >>> 15)) * 0x85EBCA6B;
  }

  static Integer[] distinct(int count) {
    Integer[] keys = new Integer[count];
    Arrays.setAll(keys, Keys::scramble);
    return keys;
  }

  /** {@return seeded ranks from 0, where rank r has the weight 1 / (r + 1)^exponent} */
  static IntSupplier zipf(int ranks, double exponent, long seed) {
    double[] cumulative = new double[ranks];
    Arrays.setAll(cumulative, rank -> Math.pow(rank + 1, -exponent));
    for (int rank = 1; rank < ranks; rank++) {
      cumulative[rank] += cumulative[rank - 1];
    }
    SplittableRandom random = new SplittableRandom(seed);
    return () -> {
      int found = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[ranks - 1]));
      return found >= 0 ? found : -found - 1;
    };
  }
}

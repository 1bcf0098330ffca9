package io.redcache.lab.bench;

import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Seeded sequences of reads, for a cache of {@link #CAPACITY} entries. */
enum Trace {
  /** Zipf's law over twenty times as many keys as fit, with fixed favourites. */
  SKEWED,

  /** The same, but a fifth of the reads are in scans of new keys, each twice the cache's size. */
  SCANNING,

  /** The same as the first, but in ten phases that share no key. */
  SHIFTING,

  /** A loop over twice as many keys as fit, with one read in ten from the first trace. */
  LOOPING,

  /** Four phases, in which reads of recent keys and that loop take turns. */
  ALTERNATING;

  static final int CAPACITY = 5_000;

  private static final int KEYS = 100_000;
  private static final int READS = 2_000_000;
  private static final double SKEW = 0.9;
  private static final int SPAN = 2 * CAPACITY;

  int[] keys() {
    IntSupplier ranks = Keys.zipf(KEYS, SKEW, 1);
    SplittableRandom random = new SplittableRandom(2);
    return IntStream.range(0, READS)
        .map(read -> Keys.scramble(rankAt(read, ranks, random)))
        .toArray();
  }

  private int rankAt(int read, IntSupplier ranks, SplittableRandom random) {
    return switch (this) {
      case SKEWED -> ranks.getAsInt();
      case SCANNING -> read / SPAN % 5 == 2 ? KEYS + read : ranks.getAsInt();
      case SHIFTING -> ranks.getAsInt() + read / (READS / 10) * KEYS;
      case LOOPING -> random.nextInt(10) == 0 ? ranks.getAsInt() : KEYS + read % SPAN;
      case ALTERNATING ->
          read / (READS / 4) % 2 == 0
              ? KEYS + read / 4 - random.nextInt(CAPACITY / 2)
              : read % SPAN;
    };
  }
}

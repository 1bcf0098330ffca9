package io.redcache.lab.bench;

import java.util.OptionalLong;
import java.util.function.IntSupplier;

/** Seeded sequences of reads, replayed with get-then-put against a cache of 5% of the keys. */
enum Trace {
  /** Zipf's law, with fixed favourites. */
  SKEWED,

  /** The same, but a fifth of the reads are in scans of new keys, each twice the cache's size. */
  SCANNING,

  /** The same as the first, but in ten phases that share no key. */
  SHIFTING;

  private static final int CAPACITY = 5_000;
  private static final int KEYS = 100_000;
  private static final int READS = 2_000_000;
  private static final double SKEW = 0.9;
  private static final int SCAN = 2 * CAPACITY;

  /** {@return the percentage of reads that hit} */
  double hitRatio(Subject subject) {
    IntSupplier ranks = Keys.zipf(KEYS, SKEW, 1);
    int hits = 0;
    try (Held held =
        new Held(subject, new Spec(OptionalLong.of(CAPACITY), Payload.REFERENCE, true))) {
      for (int read = 0; read < READS; read++) {
        Integer key = Keys.scramble(rankAt(read, ranks));
        if (held.get(key) == null) {
          held.put(key, key);
        } else {
          hits++;
        }
      }
      if (held.count() > CAPACITY * 1.01) {
        throw new IllegalStateException(subject.label + " kept more than its bound allows");
      }
    }
    return 100.0 * hits / READS;
  }

  private int rankAt(int read, IntSupplier ranks) {
    return switch (this) {
      case SKEWED -> ranks.getAsInt();
      case SCANNING -> read / SCAN % 5 == 2 ? KEYS + read : ranks.getAsInt();
      case SHIFTING -> ranks.getAsInt() + read / (READS / 10) * KEYS;
    };
  }
}

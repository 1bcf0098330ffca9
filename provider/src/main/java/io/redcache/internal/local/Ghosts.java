package io.redcache.internal.local;

import java.util.SplittableRandom;

/**
 * A lossy memory of evicted keys, at two bytes each: a fingerprint, the epoch of the eviction and
 * the queue that the key left.
 *
 * <p>A young ghost keeps its slot against every other newcomer. If newcomers always won, the keys
 * of a long loop would push each other out before any of them came round again.
 */
final class Ghosts {
  /** What {@link #take} returns for a key that is not remembered. */
  static final int NONE = 0;

  private static final int MIN_SLOTS = 64;
  private static final int MAX_SLOTS = 1 << 28;
  private static final int YOUNG_EPOCHS = 32;

  private static final int EPOCH_MASK = 0x7F;
  private static final int FROM_MAIN = 0x80;
  private static final int FINGERPRINT_MASK = 0xFF00;

  /** Allocated at the first eviction, so that a generous size limit costs nothing. */
  private char[] slots = new char[0];

  /** Seeded, so that the same reads evict the same keys. */
  private final SplittableRandom coin = new SplittableRandom(0);

  /** How many epochs ago a ghost was evicted. */
  static int age(int ghost, byte epoch) {
    return (epoch - ghost) & EPOCH_MASK;
  }

  static boolean isFromMain(int ghost) {
    return (ghost & FROM_MAIN) != 0;
  }

  /** Keeps about a slot for each entry of the cache, and forgets everything if that has changed. */
  void fit(long entries) {
    int wanted = (int) Math.max(MIN_SLOTS, Math.min(entries, MAX_SLOTS));
    if (wanted > 2 * slots.length || wanted < slots.length / 2) {
      slots = new char[wanted];
    }
  }

  /** Remembers a key, perhaps. {@link #fit} must have been called. */
  void remember(int hash, byte epoch, boolean fromMain) {
    long mixed = mix(hash);
    int slot = slot(mixed);
    if (slots[slot] == NONE || age(slots[slot], epoch) >= YOUNG_EPOCHS || coin.nextBoolean()) {
      slots[slot] = (char) (fingerprint(mixed) | (fromMain ? FROM_MAIN : 0) | (epoch & EPOCH_MASK));
    }
  }

  /** Forgets a key, and returns its ghost. */
  int take(int hash) {
    long mixed = mix(hash);
    int ghost = slots.length == 0 ? NONE : slots[slot(mixed)];
    if ((ghost & FINGERPRINT_MASK) != fingerprint(mixed)) {
      return NONE;
    }
    slots[slot(mixed)] = NONE;
    return ghost;
  }

  private static long mix(int hash) {
    long product = hash * 0x9E3779B97F4A7C15L;
    return (product ^ (product >>> Integer.SIZE)) * 0xD6E8FEB86659FD93L;
  }

  private int slot(long mixed) {
    return (int) (((mixed >>> Integer.SIZE) * slots.length) >>> Integer.SIZE);
  }

  /** Never zero, which marks an empty slot. */
  private static int fingerprint(long mixed) {
    return Math.max((int) (mixed >>> Short.SIZE) & FINGERPRINT_MASK, 1 << Byte.SIZE);
  }
}

package io.redcache.internal.local;

/**
 * A lossy memory of recently evicted keys, at two bytes each. A fingerprint lasts until another key
 * takes its slot, which on average is after as many evictions as there are slots.
 */
final class Ghosts {
  private static final int MAX_SLOTS = 1 << 28;

  private final int slots;

  /** Allocated at the first eviction, so that a generous size limit costs nothing. */
  private short[] fingerprints = new short[0];

  Ghosts(long capacity) {
    slots = (int) Math.min(capacity, MAX_SLOTS);
  }

  void remember(int hash) {
    if (fingerprints.length == 0) {
      fingerprints = new short[slots];
    }
    long mixed = mix(hash);
    fingerprints[slot(mixed)] = fingerprint(mixed);
  }

  /** Says whether the key was remembered. */
  boolean forget(int hash) {
    long mixed = mix(hash);
    if (fingerprints.length == 0 || fingerprints[slot(mixed)] != fingerprint(mixed)) {
      return false;
    }
    fingerprints[slot(mixed)] = 0;
    return true;
  }

  private static long mix(int hash) {
    long product = hash * 0x9E3779B97F4A7C15L;
    return (product ^ (product >>> Integer.SIZE)) * 0xD6E8FEB86659FD93L;
  }

  private int slot(long mixed) {
    return (int) (((mixed >>> Integer.SIZE) * slots) >>> Integer.SIZE);
  }

  /** Never zero, which marks an empty slot. */
  private static short fingerprint(long mixed) {
    return (short) ((mixed >>> Short.SIZE) | 1);
  }
}

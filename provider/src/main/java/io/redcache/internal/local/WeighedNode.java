package io.redcache.internal.local;

/** A node of a cache that has a budget. Other caches do not pay for its two fields. */
final class WeighedNode extends Node {
  /** The weight of an entry that must not be kept, whatever the budget. */
  static final int UNKNOWN = -1;

  /** At least one, or {@link #UNKNOWN}. Set under the key's lock, before {@link Upkeep} is told. */
  volatile int weight = 1;

  /** The weight that {@link Eviction} has on record. */
  int recordedWeight;

  WeighedNode(Object key, int hash) {
    super(key, hash);
  }
}

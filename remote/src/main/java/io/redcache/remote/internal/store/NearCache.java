package io.redcache.remote.internal.store;

import io.redcache.remote.internal.format.Key;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * This node's copies of entries that it read lately.
 *
 * <p>A copy is served for at most the maximum age from when its fetch began. That is the staleness
 * bound, and it holds even if no event ever arrives; events only drop copies sooner. A copy is
 * never served in its window or later, so elections and misses always rest on the server's entry.
 */
final class NearCache {

  /** How many copies are kept, and for how many nanoseconds. */
  record Limits(long maxSize, long maxAge) {}

  /** A copy, or with no entry the claim of a fetch in flight. Compared by identity. */
  static final class Copy {
    private final @Nullable StoredEntry entry;
    private final long fetchedAt;

    private Copy(@Nullable StoredEntry entry, long fetchedAt) {
      this.entry = entry;
      this.fetchedAt = fetchedAt;
    }
  }

  private final Limits limits;
  private final LongSupplier clock;
  private final LongSupplier steadyClock;
  private final Map<Key, Copy> copies = new ConcurrentHashMap<>();
  private volatile boolean bypassed;

  /** Entries' lifetimes are on {@code clock}, and copies' ages on {@code steadyClock}. */
  NearCache(Limits limits, LongSupplier clock, LongSupplier steadyClock) {
    this.limits = limits;
    this.clock = clock;
    this.steadyClock = steadyClock;
  }

  @Nullable StoredEntry find(Key key) {
    Copy copy = copies.get(key);
    if (copy == null || copy.entry == null) {
      return null;
    }
    boolean usable = isYoung(copy, steadyClock.getAsLong());
    return usable && clock.getAsLong() < copy.entry.refreshAt() ? copy.entry : null;
  }

  /**
   * Announces a fetch, unless there is no room. A change meanwhile drops the claim, so that a slow
   * fetch cannot bring back what this node has since overwritten.
   */
  @Nullable Copy claim(Key key) {
    if (bypassed || (copies.size() >= limits.maxSize() && !copies.containsKey(key))) {
      return null; // Copies age out soon, and hot keys are the first to ask for the room.
    }
    long now = steadyClock.getAsLong();
    // Fetches share a claim, or overlapping ones would displace each other's for ever.
    return copies.compute(
        key,
        (k, old) ->
            old != null && old.entry == null && isYoung(old, now) ? old : new Copy(null, now));
  }

  void fill(Key key, @Nullable Copy claim, @Nullable StoredEntry entry) {
    // A claim may have slipped in just after the subscription was lost and the copies dropped.
    if (claim != null && entry != null && !bypassed) {
      copies.replace(key, claim, new Copy(entry, claim.fetchedAt));
    } else if (claim != null) {
      copies.remove(key, claim);
    }
  }

  void drop(Key key) {
    copies.remove(key);
  }

  void dropAll() {
    copies.clear();
  }

  void dropOld() {
    long now = steadyClock.getAsLong();
    copies.values().removeIf(copy -> !isYoung(copy, now));
  }

  /** Bypasses the copies while the server's reports are being lost, or uses them again. */
  void setBypassed(boolean bypass) {
    bypassed = bypass;
    dropAll();
  }

  private boolean isYoung(Copy copy, long now) {
    long age = now - copy.fetchedAt;
    return age >= 0 && age < limits.maxAge();
  }
}

package io.redcache.contract.model;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What full protection says of one key that never expires, for callers that take turns and do not
 * wait. Time is in milliseconds. It shares nothing with the provider.
 */
final class ProtectedKeyModel {
  static final int LEASE = 2_000;
  private static final int MOMENT = 1_000;
  private static final int WAIT = 5_000;

  private enum Kind {
    HELD,
    OPEN_TO_ALL,
    FAILED
  }

  /** Leases compare by identity. */
  private static final class Lease {
    final Kind kind;
    final long until;

    Lease(Kind kind, long until) {
      this.kind = kind;
      this.until = until;
    }
  }

  private record Miss(Lease lease, boolean elected, int changes, int tagRemovals, long at) {}

  long now;
  int expiredLeases;
  int droppedPuts;

  private final Map<Integer, Miss> misses = new HashMap<>();
  private @Nullable String value;
  private boolean tagged;

  /** How long the value took to load, or -1 if it was simply written. */
  private long loadTime;

  private @Nullable Lease lease;
  private int changes;
  private int tagRemovals;

  @Nullable String value() {
    return value;
  }

  @Nullable String get(int caller) {
    if (value != null) {
      return value;
    }
    Miss own = misses.get(caller);
    if (lease == null || now >= lease.until || lease.kind == Kind.FAILED) {
      expiredLeases += lease != null && lease.kind == Kind.HELD ? 1 : 0;
      lease = new Lease(Kind.HELD, now + LEASE);
      misses.put(caller, new Miss(lease, true, changes, tagRemovals, now));
    } else if (own == null || !own.elected() || own.lease() != lease) {
      misses.put(caller, new Miss(lease, false, changes, tagRemovals, now));
    }
    return null;
  }

  /**
   * Takes what the cache holds afterwards, which it follows only where the rules leave a choice.
   */
  void put(int caller, String next, boolean withTag, @Nullable String actual) {
    Miss miss = misses.remove(caller);
    if (miss != null && miss.changes() != changes) {
      droppedPuts++;
      // A plain write may have kept the load time of the value before it.
      boolean stays =
          !miss.elected()
              && (loadTime < 0 ? actual != null : now - miss.at() < Math.max(WAIT, 4 * loadTime));
      value = stays ? value : null;
      return;
    }
    remove();
    value = withTag && miss != null && miss.tagRemovals() != tagRemovals ? null : next;
    tagged = withTag;
    loadTime = miss == null ? -1 : now - miss.at();
  }

  void release(int caller, boolean failed) {
    Miss miss = misses.remove(caller);
    if (miss == null || miss.lease() != lease) {
      return;
    }
    if (miss.elected()) {
      lease = new Lease(failed ? Kind.FAILED : Kind.OPEN_TO_ALL, now + MOMENT);
    } else if (!failed && lease.kind == Kind.OPEN_TO_ALL && lease.until - now < MOMENT / 2) {
      lease = new Lease(Kind.OPEN_TO_ALL, now + MOMENT);
    }
  }

  void remove() {
    changes++;
    lease = null;
    value = null;
  }

  void removeTagged() {
    tagRemovals++;
    value = tagged ? null : value;
  }
}

package io.redcache.hazelcast.internal.member;

import io.redcache.internal.store.Lease.Holder;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.LeaseRecord;
import io.redcache.remote.internal.server.LeaseSwap;
import org.jspecify.annotations.Nullable;

/** What the values of the two maps mean, to nodes and members alike. */
public final class Stored {
  /** Stands for a value that RedCache did not write. */
  private static final byte[] FOREIGN = {};

  private Stored() {}

  /** A value of the entry map as bytes, which are no envelope if it was of another type. */
  public static byte @Nullable [] bytes(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    return value instanceof byte[] bytes ? bytes : FOREIGN;
  }

  /**
   * The record in a value of the lease map, unless a write has ended it.
   *
   * <p>No step can change both maps. So a record names the write that it was taken for, and any
   * other write under the key has ended it. Absence has no token: a lease outlives an entry that
   * was reclaimed or evicted, so a removal must delete the record first.
   *
   * @param token of the key's entry
   */
  public static @Nullable LeaseRecord lease(@Nullable Object value, long token, long now) {
    LeaseRecord record = LeaseRecord.decode(value);
    if (record == null || record.basis() == token) {
      return record;
    }
    boolean kept = record.lease().holder() == Holder.LOAD || now < record.lease().keptUntil();
    return token == Envelope.ABSENT && kept ? record : null;
  }

  /** The text of a swap's new record, taken for the write with a token. */
  public static @Nullable String text(LeaseSwap swap, long token) {
    LeaseRecord next = swap.next();
    return next == null ? null : new LeaseRecord(next.lease(), token, next.aliveUntil()).toText();
  }

  /** Whether a swap, sent again after a member was lost, finds its own result. */
  public static boolean isResultOf(LeaseSwap swap, @Nullable LeaseRecord current) {
    LeaseRecord next = swap.next();
    return next != null
        && current != null
        && next.lease().equals(current.lease())
        && next.aliveUntil() == current.aliveUntil();
  }

  /** Whether other nodes must hear the removal of this as an expiry, which takes an eviction. */
  public static boolean hasExpired(byte @Nullable [] stored, long now) {
    Envelope envelope = Envelope.orNull(stored);
    return envelope != null && now >= envelope.expiresAt();
  }

  public static boolean isLive(byte @Nullable [] stored, long now) {
    Envelope envelope = Envelope.orNull(stored);
    return envelope != null && envelope.toEntry().isLive(now);
  }
}

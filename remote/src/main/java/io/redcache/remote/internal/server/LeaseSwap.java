package io.redcache.remote.internal.server;

import io.redcache.internal.store.Lease;
import io.redcache.remote.internal.format.LeaseRecord;
import org.jspecify.annotations.Nullable;

/**
 * A change of a key's lease, which is made if {@link #accepts} holds.
 *
 * @param token of the entry that the caller last read
 * @param expectedId the lease to replace, or null if there must be none
 * @param next the new lease, or null for none; the server may set its {@code basis}
 * @param keptUntil how long the server must keep it, on the store's clock
 */
public record LeaseSwap(
    Kind kind, long token, @Nullable Long expectedId, @Nullable LeaseRecord next, long keptUntil) {
  /** What must hold besides the lease's id. */
  public enum Kind {
    /** The entry still has the token. */
    ELECTION,
    /** Nothing. */
    REPLACEMENT,
    /** The stored lease is still held by a load. */
    HEARTBEAT
  }

  /**
   * What a swap left.
   *
   * @param lease the key's lease afterwards, unless a write has ended it
   * @param entry the key's entry; needed only after an election
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Result(boolean made, @Nullable LeaseRecord lease, byte @Nullable [] entry) {}

  /** Whether to swap, given the entry's token and the lease that no write has ended. */
  public boolean accepts(long currentToken, @Nullable LeaseRecord current) {
    if (kind == Kind.ELECTION && currentToken != token) {
      return false;
    }
    if (current == null || expectedId == null) {
      return current == null && expectedId == null;
    }
    return current.lease().id() == expectedId
        && (kind != Kind.HEARTBEAT || current.lease().holder() == Lease.Holder.LOAD);
  }
}

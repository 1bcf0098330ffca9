package io.redcache.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * What a key must hold for a {@link Write} to be made. The first three let a writer guess at the
 * entry instead of reading it, which in a shared store saves a round trip.
 */
public sealed interface Condition {
  Condition ROUTINE = new Routine();
  Condition ABSENT = new Absent();

  /** No live entry, or a live one that leaves the writer nothing to decide. */
  record Routine() implements Condition {}

  /** No live entry. */
  record Absent() implements Condition {}

  /**
   * A live entry that leaves the writer nothing to decide, whose packed value equals this unless it
   * is null.
   */
  record Holds(@Nullable Object packed) implements Condition {}

  /** The entry of the same write as {@code seen}, or no entry if that is null. */
  record Unchanged(@Nullable Entry seen) implements Condition {}

  /**
   * No write or removal has ended the lease. A write on this condition publishes a load.
   *
   * @param seen the entry for which the lease was taken
   */
  record Leased(Lease lease, @Nullable Entry seen) implements Condition {
    /** A load must still hold its lease. A slow caller may have been replaced by another. */
    public boolean isMetBy(@Nullable Lease current) {
      return current != null
          && (lease.holder() == Lease.Holder.LOAD
              ? current.id() == lease.id()
              : current.line() == lease.line());
    }
  }
}

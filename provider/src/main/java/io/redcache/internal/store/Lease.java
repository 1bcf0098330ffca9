package io.redcache.internal.store;

import io.redcache.internal.time.Nanos;

/**
 * The latest attempt to refresh a key. It outlives its deadline, as the record of that attempt,
 * until the key is written or removed, or has no entry left.
 *
 * @param id tells this attempt from every other, on any node; its upper half is the {@link #line}
 * @param holder who has the lease
 * @param until when another caller may be elected; see {@link Holder#LOAD} for the exception
 * @param renews whether the next put or load starts a new lifetime, as it does after an early miss
 * @param failures how many attempts in a row have failed
 */
public record Lease(long id, Holder holder, long until, boolean renews, int failures) {

  /** How long a caller may outlast its lease and still show that no write overtook it. */
  private static final long AFTERLIFE = 60 * Nanos.SECOND;

  /** Who has a lease. */
  public enum Holder {
    /** A caller that missed and is expected to put. */
    CALLER,

    /**
     * A load that the cache runs, which keeps the lease until it ends. A shared store moves {@code
     * until} forward while the loading JVM lives, and reports a lease whose JVM has fallen silent
     * past that deadline as held by a {@link #CALLER}.
     */
    LOAD,

    /** Nobody: the load failed, and {@code until} ends the backoff. */
    BACKOFF
  }

  /** Whether this lease stands in the way of an election. */
  public boolean isRunning(long now) {
    return holder == Holder.LOAD || now < until;
  }

  /** Whether a caller took this lease and let it run out without writing. */
  public boolean isAbandoned(long now) {
    return holder == Holder.CALLER && now >= until;
  }

  /** What a lease shares with those it replaced. A write ends the line along with the lease. */
  public int line() {
    return (int) (id >>> Integer.SIZE);
  }

  /** Until when a store keeps this lease although its key has no entry, if it has the room. */
  public long keptUntil() {
    return Nanos.plus(until, AFTERLIFE);
  }
}

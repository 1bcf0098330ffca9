package io.redcache.internal.store;

/**
 * The latest attempt to refresh a key. It outlives its deadline, as the record of that attempt,
 * until the key is written or removed, or has no entry left.
 *
 * @param id tells this attempt from every other, on any node
 * @param holder who has the lease
 * @param until when another caller may be elected; see {@link Holder#LOAD} for the exception
 * @param renews whether the next put or load starts a new lifetime, as it does after an early miss
 * @param failures how many attempts in a row have failed
 */
public record Lease(long id, Holder holder, long until, boolean renews, int failures) {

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
}

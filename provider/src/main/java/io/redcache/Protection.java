package io.redcache;

/** How far a cache goes to keep to one load at a time for each key. */
public enum Protection {
  /**
   * The default. Refreshes and loading reads are protected. A plain {@code get} never waits, and a
   * {@code put} is always stored.
   */
  STANDARD,

  /**
   * Protects get-then-put on cold, evicted and slow keys too. A {@code get} with no value to serve
   * waits for the caller that is already loading it, a failing backend gets one probe at a time, a
   * {@code put} that a write or removal overtook is dropped, and outages are met with {@link
   * OutageMode#LOAD}. It serves no value past its expiry.
   *
   * <p>It only fills in what was left unset. It gives way where an entry's absence means something:
   * in {@link RefreshMode#OFF}, under an idle timeout and in Hibernate's update-timestamps region.
   */
  FULL
}

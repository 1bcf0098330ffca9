package io.redcache.internal.refresh;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.time.Nanos;

/** The refresh decisions, as pure functions of an entry's times, the clock and a random draw. */
final class RefreshPolicy {
  /** The longest default lease, unless the window or the load time asks for more. */
  static final long USUAL_LEASE = 5 * Nanos.SECOND;

  private static final int LEASES_PER_WINDOW = 8;
  private static final double LOAD_MARGIN = 1.5;
  private static final long FIRST_BACKOFF = 250 * Nanos.MILLISECOND;
  private static final long MAX_BACKOFF = 30 * Nanos.SECOND;

  private RefreshPolicy() {}

  /** Whether a read inside the window, with a uniform {@code draw}, stands for election. */
  static boolean missesEarly(Entry entry, long now, double draw) {
    Lifetime lifetime = entry.lifetime();
    double probability =
        lifetime.scale() == 0
            ? (double) (now - entry.refreshAt()) / lifetime.window()
            : Math.exp((double) (now - entry.expiresAt()) / lifetime.scale());
    return draw < probability;
  }

  /**
   * The default length of a lease: short enough to leave time for another try if the refresher
   * never writes, and long enough that one who is merely slow gets no rival.
   */
  static long leaseLength(Entry entry, long now, int failures) {
    Lifetime lifetime = entry.lifetime();
    long servable = servableFor(entry, now, failures);
    long half = servable > 0 ? Math.min(servable / 2, USUAL_LEASE) : FIRST_BACKOFF;
    // With no early window, refreshes happen while stale. An unbounded span must not set the floor.
    long window =
        lifetime.window() > 0 ? lifetime.window() : Math.min(lifetime.stale(), lifetime.length());
    long floor = Math.max(window / LEASES_PER_WINDOW, Nanos.times(entry.loadNanos(), LOAD_MARGIN));
    return Math.max(half, floor);
  }

  /** How much longer a value can be served. The reserve counts only once a load has failed. */
  static long servableFor(Entry entry, long now, int failures) {
    return (failures > 0 ? entry.keptUntil() : entry.staleUntil()) - now;
  }

  /** The pause after {@code failures} failed attempts in a row. */
  static long backoff(Entry entry, long now, int failures) {
    long first = Math.min(FIRST_BACKOFF, leaseLength(entry, now, failures));
    return Math.min(MAX_BACKOFF, Nanos.times(first, Math.scalb(1.0, Math.max(0, failures - 1))));
  }
}

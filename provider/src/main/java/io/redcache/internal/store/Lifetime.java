package io.redcache.internal.store;

import io.redcache.internal.time.Nanos;

/**
 * The spans, in nanoseconds, that divide an entry's life. Entries with equal spans share one
 * instance, which keeps them small.
 *
 * <pre>
 * start          refreshAt        expiresAt       staleUntil      keptUntil
 *   |---- fresh ----|---- window ----|---- stale ----|--- reserve ---|
 *   |------------ length ------------|
 * </pre>
 *
 * @param length from the start to expiry, or {@link Nanos#FOREVER}
 * @param window the last part of the length, in which reads may miss early
 * @param stale how long past expiry the value is served while it is being refreshed
 * @param reserve how much longer than that it is served if loads fail
 * @param scale the decay time of the adaptive draw, or zero for RED's linear draw
 * @param missedEarly whether a read missed early before an update that kept this lifetime
 * @param widened whether the window was made wider than usual, to fit a slow load
 */
public record Lifetime(
    long length,
    long window,
    long stale,
    long reserve,
    long scale,
    boolean missedEarly,
    boolean widened) {

  public static final Lifetime ETERNAL = exactly(Nanos.FOREVER);

  public Lifetime(
      long length, long window, long stale, long reserve, long scale, boolean missedEarly) {
    this(length, window, stale, reserve, scale, missedEarly, false);
  }

  /** A lifetime that is never early and never stale. */
  public static Lifetime exactly(long length) {
    return new Lifetime(length, 0, 0, 0, 0, false);
  }

  public Lifetime withMissedEarly() {
    return new Lifetime(length, window, stale, reserve, scale, true, widened);
  }
}

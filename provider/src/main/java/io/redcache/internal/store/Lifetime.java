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
 * @param scale the decay time of the adaptive draw, or zero for RED's linear draw; under an idle
 *     timeout, which makes no draws, the {@link #cap}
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

  /** An exact lifetime that reads may lengthen up to a cap, which may be {@link Nanos#FOREVER}. */
  public static Lifetime capped(long length, long cap) {
    return new Lifetime(Math.min(length, cap), 0, 0, 0, cap == Nanos.FOREVER ? 0 : cap, false);
  }

  /** The longest that reads can make the length. */
  public long cap() {
    return window == 0 && scale > 0 && scale >= length ? scale : Nanos.FOREVER;
  }

  public Lifetime withMissedEarly() {
    return new Lifetime(length, window, stale, reserve, scale, true, widened);
  }
}

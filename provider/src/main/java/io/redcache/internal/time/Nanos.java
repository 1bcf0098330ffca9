package io.redcache.internal.time;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Arithmetic on nanoseconds that saturates at {@link #FOREVER} instead of overflowing. */
public final class Nanos {
  /** A span that never ends, and the instant that never comes. */
  public static final long FOREVER = Long.MAX_VALUE;

  public static final long MILLISECOND = 1_000_000;
  public static final long SECOND = 1_000 * MILLISECOND;

  private Nanos() {}

  public static long of(Duration duration) {
    return TimeUnit.NANOSECONDS.convert(duration);
  }

  /** An optional setting, with zero for unset. */
  public static long orZero(Optional<Duration> duration) {
    return duration.map(Nanos::of).orElse(0L);
  }

  /** Adds a span, which must not be negative, to an instant or another span. */
  public static long plus(long instant, long span) {
    long sum = instant + span;
    return span == FOREVER || sum < instant ? FOREVER : sum;
  }

  /** Multiplies a span by a factor that is not negative. */
  public static long times(long span, double factor) {
    return (long) (span * factor); // The cast saturates.
  }
}

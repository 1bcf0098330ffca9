package io.redcache.internal.local;

import io.redcache.TimeSource;
import io.redcache.internal.time.Background;
import io.redcache.internal.time.Nanos;
import io.redcache.internal.time.SharedClock;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A store's monotonic clock. Reading the system clock costs several times as much as a hit, so a
 * background tick keeps a horizon over a minute ahead, and only an instant nearer than that is
 * compared with the exact time. So only a pause of the JVM that is longer than a minute can let a
 * hit be late. An exact clock has no horizon.
 */
final class LocalClock {
  private static final long MARGIN =
      61 * Nanos.SECOND + Background.SLOW_TICK_MILLIS * Nanos.MILLISECOND;

  /** The horizon of an exact clock, beyond which lies only "never". */
  private static final long NO_HORIZON = Nanos.FOREVER - 1;

  private final @Nullable TimeSource injected;
  private final long origin;
  private @Nullable Future<?> ticking;

  private volatile long horizon = NO_HORIZON;

  LocalClock(@Nullable TimeSource injected) {
    this.injected = injected;
    origin = injected instanceof SharedClock ? 0 : read();
  }

  /** Whether it keeps pace with real time, as an injected clock need not. */
  boolean isReal() {
    return injected == null;
  }

  long now() {
    return read() - origin;
  }

  boolean isBefore(long instant) {
    return horizon < instant || now() < instant;
  }

  /** Starts keeping a horizon, unless the clock is injected and so may jump. */
  synchronized void approximate(Background background) {
    if (injected == null && ticking == null) {
      ticking = background.onSlowTick(this::tick);
      tick();
    }
  }

  synchronized void makeExact() {
    if (ticking != null) {
      ticking.cancel(false);
      ticking = null;
    }
    horizon = NO_HORIZON;
  }

  private synchronized void tick() {
    if (ticking != null) {
      horizon = now() + MARGIN;
    }
  }

  private long read() {
    return injected == null ? System.nanoTime() : injected.nanoTime();
  }
}

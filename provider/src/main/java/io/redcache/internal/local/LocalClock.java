package io.redcache.internal.local;

import io.redcache.TimeSource;
import io.redcache.internal.time.Background;
import io.redcache.internal.time.Nanos;
import io.redcache.internal.time.SharedClock;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A store's monotonic clock. Reading the system clock costs several times as much as a hit, so a
 * background tick keeps a horizon some way ahead, and only an instant nearer than that is compared
 * with the exact time. An expired value can be served only while the tick is later than the margin.
 */
final class LocalClock {
  private static final long MARGIN = 2 * Nanos.SECOND;

  private final @Nullable TimeSource injected;
  private final long origin;
  private @Nullable Future<?> ticking;

  /** An injected clock may jump, so its horizon stays here, where only "never" lies beyond it. */
  private volatile long horizon = Nanos.FOREVER - 1;

  LocalClock(@Nullable TimeSource injected) {
    this.injected = injected;
    origin = injected instanceof SharedClock ? 0 : read();
  }

  long now() {
    return read() - origin;
  }

  boolean isBefore(long instant) {
    return horizon < instant || now() < instant;
  }

  void start(Background background) {
    if (injected == null) {
      tick();
      ticking = background.onTick(this::tick);
    }
  }

  void stop() {
    if (ticking != null) {
      ticking.cancel(false);
    }
  }

  private void tick() {
    horizon = now() + MARGIN;
  }

  private long read() {
    return injected == null ? System.nanoTime() : injected.nanoTime();
  }
}

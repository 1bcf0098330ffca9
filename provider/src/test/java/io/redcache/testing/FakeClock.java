package io.redcache.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.TimeSource;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when told. Tests speak in seconds since its creation. */
public final class FakeClock implements TimeSource {
  private static final long serialVersionUID = 1L;

  /** Not zero, so that an instant mistaken for a span shows. */
  private static final long ORIGIN = 7_000_000_000_000L;

  private final AtomicLong elapsed = new AtomicLong();

  @Override
  public long nanoTime() {
    return ORIGIN + elapsed.get();
  }

  public double seconds() {
    return elapsed.get() / 1e9;
  }

  public void moveTo(double seconds) {
    moveToNanos(nanos(seconds));
  }

  /** Moves to the last nanosecond before an instant. */
  public void moveToJustBefore(double seconds) {
    moveToNanos(nanos(seconds) - 1);
  }

  public void advance(double seconds) {
    elapsed.addAndGet(nanos(seconds));
  }

  private void moveToNanos(long nanos) {
    assertThat(nanos).as("the clock never goes back").isGreaterThanOrEqualTo(elapsed.get());
    elapsed.set(nanos);
  }

  private static long nanos(double seconds) {
    return Math.round(seconds * 1e9);
  }
}

package io.redcache.testing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.LockSupport;

/** Waits for what another thread does. The bound is far above any healthy delay. */
public final class Await {
  public static final long PATIENCE_SECONDS = 30;

  private Await() {}

  /** Repeats assertions until they hold. */
  public static void eventually(Runnable assertions) {
    long deadline = System.nanoTime() + SECONDS.toNanos(PATIENCE_SECONDS);
    while (true) {
      try {
        assertions.run();
        return;
      } catch (AssertionError notYet) {
        if (System.nanoTime() - deadline > 0) {
          throw notYet;
        }
        LockSupport.parkNanos(MILLISECONDS.toNanos(1));
      }
    }
  }
}

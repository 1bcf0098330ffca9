package io.redcache.internal.load;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Interrupts one call of a loader that takes too long. Its monitor keeps the interrupt from
 * arriving late.
 */
final class HardTimeout {
  private volatile @Nullable Future<?> timer;
  private @Nullable Thread calling;
  private boolean fired;

  void start(Future<?> pending) {
    timer = pending;
  }

  void cancel() {
    Future<?> pending = timer;
    if (pending != null) {
      pending.cancel(false);
    }
  }

  /** Returns false if the timeout came first, and so found no thread to interrupt. */
  synchronized boolean enter() {
    calling = fired ? null : Thread.currentThread();
    return !fired;
  }

  /** Says whether the timeout fired, and clears its interrupt, which was for the loader alone. */
  synchronized boolean leave() {
    calling = null;
    if (fired) {
      Thread.interrupted();
    }
    return fired;
  }

  synchronized void fire() {
    fired = true;
    if (calling != null) {
      calling.interrupt();
    }
  }
}

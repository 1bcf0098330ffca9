package io.redcache.internal.event;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.statistics.Counter;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * An asynchronous listener's deliveries, run in order by one worker at a time.
 *
 * <p>When it is full, a writer waits for room, so a slow listener slows writers and loses nothing.
 * If no room comes within a second the listener is stuck, and events are dropped without waiting
 * until it moves again.
 */
final class Mailbox {
  private static final int CAPACITY = 10_000;
  private static final long PATIENCE_SECONDS = 1;

  private final BlockingQueue<Runnable> deliveries = new LinkedBlockingQueue<>(CAPACITY);
  private final AtomicBoolean draining = new AtomicBoolean();
  private final AtomicBoolean stuck = new AtomicBoolean();
  private final CacheContext<?, ?> context;

  Mailbox(CacheContext<?, ?> context) {
    this.context = context;
  }

  /** Whether a writer might have to wait. */
  boolean isCongested() {
    return deliveries.size() > CAPACITY / 2;
  }

  void post(Runnable delivery) {
    if (deliveries.offer(delivery) || (!stuck.get() && awaitRoom(delivery))) {
      drainSoon();
      return;
    }
    context.statistics().count(Counter.DROPPED_EVENTS);
    if (stuck.compareAndSet(false, true)) {
      context.warn(
          "an asynchronous listener is stuck %d events behind, and loses events until it moves"
              .formatted(CAPACITY),
          null);
    }
  }

  void clear() {
    deliveries.clear();
  }

  private boolean awaitRoom(Runnable delivery) {
    // An earlier interrupt is no reason to lose an event.
    boolean interrupted = Thread.interrupted();
    try {
      return deliveries.offer(delivery, PATIENCE_SECONDS, SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void drainSoon() {
    if (!deliveries.isEmpty() && draining.compareAndSet(false, true)) {
      context.background().execute(this::drain);
    }
  }

  private void drain() {
    try {
      for (Runnable next = deliveries.poll(); next != null; next = deliveries.poll()) {
        stuck.set(false);
        try {
          next.run();
        } catch (Throwable e) {
          context.warn("an asynchronous listener failed", e);
        }
      }
    } finally {
      draining.set(false);
      // A delivery posted after our last poll found the flag still set.
      drainSoon();
    }
  }
}

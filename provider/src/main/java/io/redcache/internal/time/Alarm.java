package io.redcache.internal.time;

/**
 * Says when a cache next needs housekeeping, so that a tick passes an idle cache by at the cost of
 * one read. It is set to its longest rest just before each run. So whoever leaves work for the next
 * run, in that run or outside it, rings afterwards.
 */
public final class Alarm {
  private final long longestRest;

  /** On {@link System#nanoTime}. */
  private volatile long ringsAt = System.nanoTime();

  private volatile boolean rung;

  /** Creates an alarm that rings after so many nanoseconds at the latest. */
  public Alarm(long longestRest) {
    this.longestRest = longestRest;
  }

  public static Alarm atEveryTick() {
    return new Alarm(0);
  }

  /** Asks for a run at the next tick. */
  public void ring() {
    if (!rung) {
      rung = true;
    }
  }

  /** Asks, from within a run, for the next one to come in time. */
  public synchronized void ringWithin(long nanos) {
    long instant = System.nanoTime() + Math.max(0, Math.min(nanos, longestRest));
    if (instant - ringsAt < 0) {
      ringsAt = instant;
    }
  }

  boolean isRinging() {
    return rung || System.nanoTime() - ringsAt >= 0;
  }

  synchronized void reset() {
    rung = false;
    ringsAt = System.nanoTime() + longestRest;
  }
}

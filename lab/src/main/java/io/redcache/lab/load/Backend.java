package io.redcache.lab.load;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** A stand-in for a database: each load takes a fixed time on a connection, and is recorded. */
public final class Backend {
  /** A pool size that never makes a load wait. */
  public static final int NO_POOL = 0;

  /**
   * One load, timed by {@link System#nanoTime} and including any wait for a connection.
   *
   * @param key what was loaded
   * @param start when it was asked for
   * @param end when it returned
   * @param discarded whether its caller throws the value away
   */
  public record Load(int key, long start, long end, boolean discarded) {}

  private final Duration loadTime;
  private final Semaphore connections;
  private final Queue<Load> loads = new ConcurrentLinkedQueue<>();
  private final AtomicInteger inFlight = new AtomicInteger();

  /** Creates a backend with this many connections, or {@link #NO_POOL}. */
  public Backend(Duration loadTime, int pool) {
    this.loadTime = loadTime;
    connections = new Semaphore(pool == NO_POOL ? Integer.MAX_VALUE : pool, true);
  }

  /** Blocks for one load. An interrupt ends it with {@link CancellationException}. */
  public void load(int key, boolean discarded) {
    long start = System.nanoTime();
    inFlight.incrementAndGet();
    try {
      connections.acquire();
      try {
        NANOSECONDS.sleep(loadTime.toNanos());
      } finally {
        connections.release();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The load was interrupted");
    } finally {
      inFlight.decrementAndGet();
      loads.add(new Load(key, start, System.nanoTime(), discarded));
    }
  }

  /** {@return whether no load is running or waiting} */
  public boolean isIdle() {
    return inFlight.get() == 0;
  }

  /** {@return the loads that have ended} */
  public List<Load> loads() {
    return List.copyOf(loads);
  }
}

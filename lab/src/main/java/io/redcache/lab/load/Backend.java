package io.redcache.lab.load;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** A stand-in for a database: each load takes some time on a connection, and is recorded. */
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

  /** What a load throws while the backend is failing. */
  public static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates one without a stack trace, as there may be thousands a second. */
    public Failure() {
      super("The backend is failing", null, false, false);
    }
  }

  private final int pool;
  private final Semaphore connections;
  private final Queue<Load> loads = new ConcurrentLinkedQueue<>();
  private final AtomicInteger inFlight = new AtomicInteger();
  private volatile Duration loadTime;
  private volatile Duration crowding = Duration.ZERO;
  private volatile boolean failing;

  /** Creates a backend with this many connections, or {@link #NO_POOL}. */
  public Backend(Duration loadTime, int pool) {
    this.loadTime = loadTime;
    this.pool = pool == NO_POOL ? Integer.MAX_VALUE : pool;
    connections = new Semaphore(this.pool, true);
  }

  /** Changes how long the loads take that begin from now on. */
  public void setLoadTime(Duration loadTime) {
    this.loadTime = loadTime;
  }

  /** Makes each load on a connection add this much to the next. */
  public void setCrowding(Duration crowding) {
    this.crowding = crowding;
  }

  /** Makes loads take their time and then throw {@link Failure}, or not. */
  public void setFailing(boolean failing) {
    this.failing = failing;
  }

  /** Blocks for one load. An interrupt ends it with {@link CancellationException}. */
  public void load(int key, boolean discarded) {
    long start = System.nanoTime();
    inFlight.incrementAndGet();
    try {
      connections.acquire();
      try {
        int others = pool - connections.availablePermits() - 1;
        NANOSECONDS.sleep(loadTime.plus(crowding.multipliedBy(others)).toNanos());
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
    if (failing) {
      throw new Failure();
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

  /** {@return the loads in flight after each change, by nanoseconds since the origin} */
  static NavigableMap<Long, Integer> concurrency(List<Load> loads, long origin) {
    NavigableMap<Long, Integer> steps = new TreeMap<>();
    for (Load load : loads) {
      steps.merge(load.start() - origin, 1, Integer::sum);
      steps.merge(load.end() - origin, -1, Integer::sum);
    }
    int inFlight = 0;
    for (var step : steps.entrySet()) {
      inFlight += step.getValue();
      step.setValue(inFlight);
    }
    return steps;
  }
}

package io.redcache.internal.time;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One run of every cache's housekeeping. One worker makes the round, so idle caches cost neither a
 * thread nor a hand-over each. A task may block, in a listener or on a server, so another worker
 * joins whenever the round is found stalled or overdue.
 */
final class Round {
  private static final long MILLIS_BETWEEN_LOOKS = 25;

  private final List<Runnable> tasks;
  private final ScheduledExecutorService timer;
  private final Executor workers;
  private final AtomicInteger taken = new AtomicInteger();

  // Only the timer thread uses these.
  private int takenAtLastLook;
  private int looks;

  Round(List<Runnable> tasks, ScheduledExecutorService timer, Executor workers) {
    this.tasks = tasks;
    this.timer = timer;
    this.workers = workers;
  }

  /** Whether every task has been started. */
  boolean isOver() {
    return taken.get() >= tasks.size();
  }

  /** Starts the round, and later adds the workers that it needs. Runs on the timer thread. */
  void staff() {
    if (isOver()) {
      return;
    }
    int soFar = taken.get();
    if (soFar == takenAtLastLook || looks * MILLIS_BETWEEN_LOOKS > Background.TICK_MILLIS) {
      workers.execute(this::work);
    }
    takenAtLastLook = soFar;
    looks++;
    var unused = timer.schedule(this::staff, MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS);
  }

  private void work() {
    for (int next = taken.getAndIncrement(); next < tasks.size(); next = taken.getAndIncrement()) {
      tasks.get(next).run();
    }
  }
}

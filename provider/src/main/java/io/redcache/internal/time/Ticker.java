package io.redcache.internal.time;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands a changing list of tasks to a runner at every tick, and ticks only while there are any. */
final class Ticker {
  private final ScheduledExecutorService timer;
  private final long millis;
  private final Consumer<List<Runnable>> runner;
  private final IdentityHashMap<Future<?>, Runnable> tasks = new IdentityHashMap<>();

  /** A copy of the tasks, or null if they have changed since the last tick. */
  private @Nullable List<Runnable> snapshot;

  private @Nullable Future<?> ticking;

  Ticker(ScheduledExecutorService timer, long millis, Consumer<List<Runnable>> runner) {
    this.timer = timer;
    this.millis = millis;
    this.runner = runner;
  }

  /** Adds a task until the returned future is cancelled. */
  synchronized Future<?> add(Runnable task) {
    CompletableFuture<Void> handle = new CompletableFuture<>();
    var unused = handle.whenComplete((none, cancelled) -> remove(handle));
    tasks.put(handle, task);
    snapshot = null;
    if (ticking == null) {
      ticking =
          timer.scheduleWithFixedDelay(
              () -> runner.accept(snapshot()), millis, millis, TimeUnit.MILLISECONDS);
    }
    return handle;
  }

  private synchronized void remove(Future<?> handle) {
    tasks.remove(handle);
    snapshot = null;
    if (tasks.isEmpty() && ticking != null) {
      ticking.cancel(false);
      ticking = null;
    }
  }

  private synchronized List<Runnable> snapshot() {
    if (snapshot == null) {
      snapshot = List.copyOf(tasks.values());
    }
    return snapshot;
  }
}

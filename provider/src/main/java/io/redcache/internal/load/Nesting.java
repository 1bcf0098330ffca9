package io.redcache.internal.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Knows which threads are inside a loader, and which load each thread waits for, to find the waits
 * that could never end. It spans caches, as cycles can, and holds nothing between loads.
 */
final class Nesting {
  private static final Set<Thread> LOADING = ConcurrentHashMap.newKeySet();
  private static final Map<Thread, Load<?>> WAITING = new ConcurrentHashMap<>();

  private Nesting() {}

  static boolean isInsideLoader() {
    return LOADING.contains(Thread.currentThread());
  }

  static <T> T callLoader(Supplier<T> loader) {
    boolean outermost = LOADING.add(Thread.currentThread());
    try {
      return loader.get();
    } finally {
      if (outermost) {
        LOADING.remove(Thread.currentThread());
      }
    }
  }

  /**
   * Makes a task for the refresh executor. Its listeners and callbacks occupy a thread of that
   * executor just as its loader does, so all of it counts as a loader.
   */
  static Runnable asLoader(Runnable task) {
    return () ->
        callLoader(
            () -> {
              task.run();
              return task;
            });
  }

  /**
   * Declares that this thread is about to wait. It does so before it looks, so of two threads that
   * close a cycle together, at least one sees it.
   *
   * @return the loads of the cycle that waiting would close, or none
   */
  static List<Load<?>> beginWait(Load<?> load) {
    WAITING.put(Thread.currentThread(), load);
    List<Load<?>> path = new ArrayList<>();
    Load<?> next = load;
    while (next != null && !path.contains(next)) {
      path.add(next);
      Thread runner = next.awaitedThread();
      if (runner == Thread.currentThread()) {
        // A load that finished while we walked has let its thread go on to wait for something else.
        return path.stream().anyMatch(each -> each.outcome.isDone()) ? List.of() : path;
      }
      next = runner == null ? null : WAITING.get(runner);
    }
    return List.of();
  }

  static void endWait() {
    WAITING.remove(Thread.currentThread());
  }
}

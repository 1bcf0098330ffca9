package io.redcache.internal.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Knows which threads are inside a loader, and which load each thread waits for, to find the waits
 * that could never end. It spans caches, as cycles can, and holds nothing between loads.
 */
final class Nesting {
  /** Each thread inside a loader or an ending, with the number of endings on its stack. */
  private static final Map<Thread, Integer> INSIDE = new ConcurrentHashMap<>();

  private static final Map<Thread, Load<?>> WAITING = new ConcurrentHashMap<>();

  private Nesting() {}

  static boolean isInsideLoader() {
    return INSIDE.containsKey(Thread.currentThread());
  }

  static int endings(Thread thread) {
    return INSIDE.getOrDefault(thread, 0);
  }

  static <T> T callLoader(Supplier<T> loader) {
    return inside(0, loader);
  }

  static void runAsLoader(Runnable task) {
    inside(0, task);
  }

  /**
   * Runs the end of a load. Its listeners and callbacks hold up callers, and perhaps the executor,
   * just as a loader does. But no loader further up the stack asked for what they read.
   */
  static void runEnding(Runnable ending) {
    inside(1, ending);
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
        return path.stream().anyMatch(each -> each.result.isDone()) ? List.of() : path;
      }
      next = runner == null ? null : WAITING.get(runner);
    }
    return List.of();
  }

  static void endWait() {
    WAITING.remove(Thread.currentThread());
  }

  private static void inside(int endings, Runnable task) {
    var unused =
        inside(
            endings,
            () -> {
              task.run();
              return task;
            });
  }

  private static <T> T inside(int endings, Supplier<T> task) {
    Thread thread = Thread.currentThread();
    Integer before = INSIDE.put(thread, endings(thread) + endings);
    try {
      return task.get();
    } finally {
      INSIDE.compute(thread, (unused, present) -> before);
    }
  }
}

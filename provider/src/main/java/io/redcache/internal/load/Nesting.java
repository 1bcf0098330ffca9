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
  /** What a thread has on its stack. */
  private record Depth(int loaders, int endings) {}

  private static final Depth OUTSIDE = new Depth(0, 0);
  private static final Map<Thread, Depth> INSIDE = new ConcurrentHashMap<>();

  private static final Map<Thread, Load<?>> WAITING = new ConcurrentHashMap<>();

  private Nesting() {}

  static boolean isInsideLoader() {
    return INSIDE.containsKey(Thread.currentThread());
  }

  static int endings(Thread thread) {
    return INSIDE.getOrDefault(thread, OUTSIDE).endings();
  }

  static int loaders() {
    return INSIDE.getOrDefault(Thread.currentThread(), OUTSIDE).loaders();
  }

  static <T> T callLoader(Supplier<T> loader) {
    return inside(new Depth(1, 0), loader);
  }

  static void runAsLoader(Runnable task) {
    inside(new Depth(1, 0), task);
  }

  /**
   * Runs the end of a load. Its listeners and callbacks hold up callers, and perhaps the executor,
   * just as a loader does. But no loader further up the stack asked for what they read.
   */
  static void runEnding(Runnable ending) {
    inside(new Depth(0, 1), ending);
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

  private static void inside(Depth step, Runnable task) {
    var unused =
        inside(
            step,
            () -> {
              task.run();
              return task;
            });
  }

  private static <T> T inside(Depth step, Supplier<T> task) {
    Thread thread = Thread.currentThread();
    Depth before =
        INSIDE.put(thread, new Depth(loaders() + step.loaders(), endings(thread) + step.endings()));
    try {
      return task.get();
    } finally {
      INSIDE.compute(thread, (unused, present) -> before);
    }
  }
}

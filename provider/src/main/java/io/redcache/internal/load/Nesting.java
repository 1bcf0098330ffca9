package io.redcache.internal.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Knows which threads are inside a loader, and which load each thread waits for, to find the waits
 * that could never end. It spans caches, as cycles can.
 */
final class Nesting {
  private static final int LOADERS = 0;
  private static final int ENDINGS = 1;

  /** How many of each a thread has on its stack. An array, so that it holds no class of ours. */
  private static final ThreadLocal<int[]> DEPTHS = ThreadLocal.withInitial(() -> new int[2]);

  private static final Map<Thread, Load<?>> WAITING = new ConcurrentHashMap<>();

  private Nesting() {}

  /**
   * Where a thread was when it called a loader.
   *
   * @param depths that thread's, which others may read while it waits
   */
  @SuppressWarnings("ArrayRecordComponent") // It is a view of the array, and is never compared.
  record Place(int[] depths, int endings) {
    /** Whether the thread has not gone on into the end of another load. */
    boolean isCurrent() {
      return depths[ENDINGS] == endings;
    }
  }

  static boolean isInsideLoader() {
    int[] depths = DEPTHS.get();
    return depths[LOADERS] + depths[ENDINGS] > 0;
  }

  static Place place() {
    int[] depths = DEPTHS.get();
    return new Place(depths, depths[ENDINGS]);
  }

  static int loaders() {
    return DEPTHS.get()[LOADERS];
  }

  static <T> T callLoader(Supplier<T> loader) {
    int[] depths = DEPTHS.get();
    depths[LOADERS]++;
    try {
      return loader.get();
    } finally {
      depths[LOADERS]--;
    }
  }

  static void runAsLoader(Runnable task) {
    inside(LOADERS, task);
  }

  /**
   * Runs the end of a load. Its listeners and callbacks hold up callers, and perhaps the executor,
   * just as a loader does. But no loader further up the stack asked for what they read.
   */
  static void runEnding(Runnable ending) {
    inside(ENDINGS, ending);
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

  private static void inside(int kind, Runnable task) {
    int[] depths = DEPTHS.get();
    depths[kind]++;
    try {
      task.run();
    } finally {
      depths[kind]--;
    }
  }
}

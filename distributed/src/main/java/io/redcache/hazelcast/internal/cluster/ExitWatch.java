package io.redcache.hazelcast.internal.cluster;

import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells when nothing but the members and clients that we configured keeps the JVM alive. Hazelcast
 * refuses to make its pools' threads daemons, so an application that returned from {@code main}
 * with a manager open would otherwise never exit. One thread at a time asks.
 */
final class ExitWatch {
  /** Hazelcast puts an instance's name into the names of its threads. */
  private static final String INSTANCE_PREFIX = "redcache-instance-";

  /** What the launcher's thread is called once {@code main} has returned. */
  private static final String AFTER_MAIN = "DestroyJavaVM";

  /** While this thread of the application lives, there is no need to look at the others. */
  private @Nullable Thread witness;

  static String newInstanceName() {
    return INSTANCE_PREFIX + UUID.randomUUID();
  }

  static boolean covers(String instanceName) {
    return instanceName.startsWith(INSTANCE_PREFIX);
  }

  /** Whether the JVM has begun to shut down, after which no thread keeps it alive. */
  static boolean areHooksRunning() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException e) {
      return true;
    }
  }

  boolean hasApplicationEnded() {
    if (witness != null && witness.isAlive()) {
      return false;
    }
    List<Thread> keepingAlive =
        allThreads().stream()
            .filter(thread -> !thread.isDaemon() && !thread.getName().contains(INSTANCE_PREFIX))
            .toList();
    witness =
        keepingAlive.stream()
            .filter(thread -> !thread.getName().equals(AFTER_MAIN))
            .findFirst()
            .orElse(null);
    return witness == null && !keepingAlive.isEmpty();
  }

  private static List<Thread> allThreads() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    for (int room = root.activeCount() + 1; ; room *= 2) {
      Thread[] threads = new Thread[room];
      int count = root.enumerate(threads);
      if (count < room) {
        return Arrays.asList(threads).subList(0, count);
      }
    }
  }
}

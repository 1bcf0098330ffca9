package io.redcache.lab.bench;

import io.redcache.lab.cache.Heap;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;

/**
 * What a full cache costs while nobody uses it.
 *
 * @param bytesPerEntry live heap, beyond keys and values
 * @param idleMillisPerSecond processor time used by the JVM's other Java threads, if it was watched
 */
record Footprint(double bytesPerEntry, double idleMillisPerSecond) {
  /** Lets work that a cache put off during the fill come to an end. */
  private static final Duration SETTLING = Duration.ofMillis(600);

  static Footprint measure(Subject subject, int entries, boolean bounded, Duration watch) {
    Spec spec =
        new Spec(
            bounded ? OptionalLong.of(entries) : OptionalLong.empty(), Payload.REFERENCE, false);
    // The provider's own classes and manager are not the entries' cost.
    new Held(subject, Spec.bounded(1, Payload.REFERENCE)).close();
    Integer[] keys = Keys.distinct(entries);
    long before = Heap.liveBytes();
    try (Held held = new Held(subject, spec)) {
      for (Integer key : keys) {
        held.put(key, key);
      }
      held.checkHolds(keys);
      pause(SETTLING);
      double bytes = (double) (Heap.liveBytes() - before) / entries;
      return new Footprint(bytes, watch.isZero() ? Double.NaN : idleCost(watch));
    } finally {
      Reference.reachabilityFence(keys);
    }
  }

  private static double idleCost(Duration watch) {
    Map<Long, Long> before = otherThreadsNanos();
    pause(watch);
    long nanos =
        otherThreadsNanos().entrySet().stream()
            .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
            .sum();
    return nanos / 1e3 / watch.toMillis();
  }

  private static Map<Long, Long> otherThreadsNanos() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    Map<Long, Long> nanos = new HashMap<>();
    for (var thread : threads.dumpAllThreads(false, false, 0)) {
      if (!thread.getThreadName().equals(Thread.currentThread().getName())) {
        nanos.put(thread.getThreadId(), threads.getThreadCpuTime(thread.getThreadId()));
      }
    }
    return nanos;
  }

  private static void pause(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    while (System.nanoTime() - end < 0) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }
}

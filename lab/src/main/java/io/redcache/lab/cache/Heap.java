package io.redcache.lab.cache;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;

/** Weighs what caches hold. */
public final class Heap {
  private Heap() {}

  /**
   * Runs a full collection. The figure is exact with {@code -XX:+UseSerialGC
   * -XX:MarkSweepDeadRatio=0}, which the lab's profiles set.
   *
   * @return the bytes that survived, leaving out whatever running threads have allocated since
   */
  public static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getCollectionUsage)
        .mapToLong(usage -> usage.getUsed())
        .sum();
  }
}

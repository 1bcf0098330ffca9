package io.redcache.spring.internal.cache;

import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Counts the puts and evictions that this application makes in one cache, so that a result which
 * waits for a commit can tell that it was overtaken. Full protection has leases for that, which
 * reach other nodes too. Keys share counters, so a result may be dropped for another key's change.
 */
public final class ChangeCounts {
  private static final int KEY_COUNTERS = 1024;

  /** The last one is for changes to the whole cache. */
  private final AtomicLongArray counts = new AtomicLongArray(KEY_COUNTERS + 1);

  /** Returns a number that is higher after any change that may concern the key. */
  public long of(Object key) {
    return counts.get(index(key)) + counts.get(index(null));
  }

  /** Called before the change is made. A null key means the whole cache. */
  void count(@Nullable Object key) {
    counts.incrementAndGet(index(key));
  }

  private static int index(@Nullable Object key) {
    return key == null ? KEY_COUNTERS : Math.floorMod(key.hashCode(), KEY_COUNTERS);
  }
}

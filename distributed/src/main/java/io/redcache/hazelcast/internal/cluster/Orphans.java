package io.redcache.hazelcast.internal.cluster;

import io.redcache.internal.time.Nanos;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Locks that this node may hold although their callers have given up. One thread unlocks each until
 * its member has answered twice, far enough apart for a request on its way to have been granted.
 * Past the bounds here, a lock is left to its lease.
 */
final class Orphans {
  private static final int MOST = 10_000;
  private static final long SETTLING = 3 * MapLock.TURN;
  private static final long KEPT = 600 * Nanos.SECOND;

  private final Queue<Orphan> waiting = new LinkedBlockingQueue<>(MOST);

  /** {@code settled} is null until the first answer. */
  private record Orphan(BooleanSupplier unlock, Deadline forgotten, @Nullable Deadline settled) {}

  /** Adds a lock by its unlock, which says whether the member answered. */
  void add(BooleanSupplier unlock) {
    waiting.offer(new Orphan(unlock, Deadline.in(KEPT), null));
  }

  void sweep() {
    for (int left = waiting.size(); left > 0; left--) {
      Orphan orphan = waiting.remove();
      Deadline settled = orphan.settled();
      if (orphan.forgotten().hasPassed()) {
        continue;
      }
      if ((settled != null && !settled.hasPassed()) || !orphan.unlock().getAsBoolean()) {
        waiting.offer(orphan);
      } else if (settled == null) {
        waiting.offer(new Orphan(orphan.unlock(), orphan.forgotten(), Deadline.in(SETTLING)));
      }
    }
  }
}

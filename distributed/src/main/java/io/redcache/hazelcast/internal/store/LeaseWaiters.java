package io.redcache.hazelcast.internal.store;

import io.redcache.internal.store.Lease;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The callers on this node who wait for leases to end. While there are any, one worker polls for
 * all of them, with two requests to each member however many keys and threads there are.
 */
final class LeaseWaiters {
  private static final long POLL_PERIOD = 20 * Nanos.MILLISECOND;

  private final LeaseMap records;
  private final Entries entries;
  private final StoreClock clock;
  private final Executor executor;

  private final Map<Key, Wait> waits = new ConcurrentHashMap<>();
  private final AtomicBoolean polling = new AtomicBoolean();
  private volatile boolean closed;

  private record Wait(Lease lease, CompletableFuture<Void> ended) {}

  LeaseWaiters(LeaseMap records, Entries entries, StoreClock clock, Executor executor) {
    this.records = records;
    this.entries = entries;
    this.clock = clock;
    this.executor = executor;
  }

  CompletableFuture<Void> await(Key key, Lease lease) {
    Wait mine = new Wait(lease, new CompletableFuture<>());
    for (Wait other; (other = waits.putIfAbsent(key, mine)) != null; ) {
      if (other.lease().equals(lease)) {
        return other.ended();
      }
      end(key, other); // A key has one lease, so one side is behind. Its callers look again.
    }
    if (closed) {
      end(key, mine);
    } else if (polling.compareAndSet(false, true)) {
      executor.execute(this::pollWhileNeeded);
    }
    return mine.ended();
  }

  void wake(Key key) {
    wakeUnless(key, null);
  }

  /** Wakes a key's waiters, unless they wait for the lease that it has now. */
  void wakeUnless(Key key, @Nullable Lease current) {
    Wait wait = waits.get(key);
    if (wait != null && !wait.lease().equals(current)) {
      end(key, wait);
    }
  }

  void wakeAll() {
    waits.forEach(this::end);
  }

  void close() {
    closed = true;
    wakeAll();
  }

  private void pollWhileNeeded() {
    do {
      try {
        while (!waits.isEmpty()) {
          poll();
          LockSupport.parkNanos(POLL_PERIOD);
        }
      } catch (RuntimeException | Error e) {
        wakeAll(); // They meet the failure themselves, instead of waiting with no poller.
      } finally {
        polling.set(false);
      }
    } while (!waits.isEmpty() && polling.compareAndSet(false, true));
  }

  private void poll() {
    Map<Key, Wait> polled = new HashMap<>(waits);
    Set<Key> keys = polled.keySet();
    Map<Key, Object> leases = records.map().readAll(keys);
    Map<Key, StoredEntry> current = entries.readAll(keys);
    polled.forEach(
        (key, wait) -> {
          Lease lease =
              records.leaseOf(
                  LeaseRecord.decode(leases.get(key)), StoredEntry.tokenOf(current.get(key)));
          if (!wait.lease().equals(lease) || !wait.lease().isRunning(clock.now())) {
            // On a worker of its own: what waiters do next may block, or wait for another lease.
            if (waits.remove(key, wait)) {
              executor.execute(() -> wait.ended().complete(null));
            }
          }
        });
  }

  private void end(Key key, Wait wait) {
    waits.remove(key, wait);
    wait.ended().complete(null);
  }
}

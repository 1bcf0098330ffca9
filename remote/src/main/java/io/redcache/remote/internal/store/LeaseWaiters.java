package io.redcache.remote.internal.store;

import io.redcache.internal.store.Lease;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.StoreClock;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The callers on this node who wait for leases to end. While there are any, one worker polls for
 * all of them in one bulk step, however many keys and threads there are.
 */
final class LeaseWaiters {
  private static final long POLL_PERIOD = 20 * Nanos.MILLISECOND;

  private final Function<Collection<Key>, Map<Key, Lease>> leases;
  private final StoreClock clock;
  private final Executor executor;
  private final Map<Key, Wait> waits = new ConcurrentHashMap<>();
  private final AtomicBoolean polling = new AtomicBoolean();
  private volatile boolean closed;

  private record Wait(Lease lease, CompletableFuture<Void> ended) {}

  LeaseWaiters(
      Function<Collection<Key>, Map<Key, Lease>> leases, StoreClock clock, Executor executor) {
    this.leases = leases;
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

  /** Wakes a key's waiters from a thread that must not run what they do next. */
  void wakeOnWorker(Key key) {
    Wait wait = waits.get(key);
    if (wait != null) {
      endOnWorker(key, wait);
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
    Map<Key, Lease> current = polled.isEmpty() ? Map.of() : leases.apply(polled.keySet());
    polled.forEach(
        (key, wait) -> {
          if (!wait.lease().equals(current.get(key)) || !wait.lease().isRunning(clock.now())) {
            endOnWorker(key, wait);
          }
        });
  }

  /** What waiters do next may block, or wait for another lease. */
  private void endOnWorker(Key key, Wait wait) {
    if (waits.remove(key, wait)) {
      executor.execute(() -> wait.ended().complete(null));
    }
  }

  private void end(Key key, Wait wait) {
    waits.remove(key, wait);
    wait.ended().complete(null);
  }
}

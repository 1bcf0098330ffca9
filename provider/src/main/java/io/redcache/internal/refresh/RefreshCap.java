package io.redcache.internal.refresh;

import io.redcache.internal.store.Lease;
import io.redcache.internal.time.Nanos;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Limits the refreshes that this JVM runs at once. A load gives its place back when it ends. A
 * caller does so by writing, or loses it with its lease.
 */
final class RefreshCap<K> {
  private final int limit;
  private final Map<K, Lease> places = new ConcurrentHashMap<>();
  private final ReentrantLock lock = new ReentrantLock();

  /** Until then the cap is known to be reached, so reads are turned away without the lock. */
  private volatile long fullUntil = Long.MIN_VALUE;

  RefreshCap(int limit) {
    this.limit = limit;
  }

  boolean isFull(long now) {
    return now < fullUntil;
  }

  boolean covers(K key, long now) {
    Lease held = places.get(key);
    return held != null && held.isRunning(now);
  }

  /** The key must be one that nobody else can change. */
  boolean tryAcquire(K key, Lease lease, long now) {
    lock.lock();
    try {
      places.computeIfPresent(key, (unused, held) -> held.isRunning(now) ? held : null);
      if (places.size() >= limit) {
        places.values().removeIf(held -> !held.isRunning(now));
      }
      if (places.size() < limit) {
        return places.putIfAbsent(key, lease) == null;
      }
      fullUntil = places.values().stream().mapToLong(RefreshCap::end).min().orElseThrow();
      return false;
    } finally {
      lock.unlock();
    }
  }

  /** Frees the place of a caller, but not that of a load, which still occupies the backend. */
  void written(K key) {
    Lease held = places.get(key);
    if (held != null && held.holder() == Lease.Holder.CALLER) {
      release(key, held);
    }
  }

  void cleared() {
    places.keySet().forEach(this::written);
  }

  void release(K key, Lease lease) {
    lock.lock();
    try {
      if (places.remove(key, lease)) {
        fullUntil = Long.MIN_VALUE;
      }
    } finally {
      lock.unlock();
    }
  }

  private static long end(Lease lease) {
    return lease.holder() == Lease.Holder.LOAD ? Nanos.FOREVER : lease.until();
  }
}

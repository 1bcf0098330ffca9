package io.redcache.internal.local;

import io.redcache.internal.store.Lease;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The leases of a local store. A lease on an entry goes with the next write, and a load ends its
 * own. That leaves the orphans, whose key has no entry, and a sweep visits only those.
 */
final class LocalLeases {
  /** Compares by identity, which is what makes replacing one atomic. */
  private static final class Held {
    final Object key;
    final Lease lease;
    final CompletableFuture<Void> ended = new CompletableFuture<>();

    Held(Object key, Lease lease) {
      this.key = key;
      this.lease = lease;
    }
  }

  private final Map<Object, Held> leases = new ConcurrentHashMap<>();
  private final Set<Held> orphans = ConcurrentHashMap.newKeySet();

  @Nullable Lease get(Object key) {
    Held held = leases.get(key);
    return held == null ? null : held.lease;
  }

  /** The key must be one that nobody else can change. */
  boolean replace(Object key, @Nullable Lease expected, @Nullable Lease next) {
    if (expected == null) {
      return next == null
          ? !leases.containsKey(key)
          : leases.putIfAbsent(key, new Held(key, next)) == null;
    }
    for (Held held = find(key, expected); held != null; held = find(key, expected)) {
      if (next == null
          ? leases.remove(key, held)
          : leases.replace(key, held, new Held(key, next))) {
        ended(held);
        return true;
      }
    }
    return false;
  }

  CompletableFuture<Void> whenEnded(Object key, Lease lease) {
    Held held = find(key, lease);
    return held == null ? CompletableFuture.completedFuture(null) : held.ended;
  }

  void end(Object key) {
    Held held = leases.remove(key);
    if (held != null) {
      ended(held);
    }
  }

  List<Object> keys() {
    return List.copyOf(leases.keySet());
  }

  /** Notes that a key has no entry, so that its lease is dropped once it has run out. */
  void orphan(Object key) {
    Held held = leases.get(key);
    if (held != null && held.lease.holder() != Lease.Holder.LOAD) {
      orphans.add(held);
    }
  }

  void sweep(long now) {
    for (Held held : orphans) {
      if (!held.lease.isRunning(now)) {
        leases.remove(held.key, held);
        ended(held);
      }
    }
  }

  private @Nullable Held find(Object key, Lease lease) {
    Held held = leases.get(key);
    return held != null && held.lease.id() == lease.id() ? held : null;
  }

  private void ended(Held held) {
    orphans.remove(held);
    held.ended.complete(null);
  }
}

package io.redcache.hazelcast.internal.store;

import static java.util.Objects.requireNonNull;

import io.redcache.hazelcast.internal.cluster.MapLock;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Reply;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the locks of one cache's keys, and knows which the current thread has. */
final class CacheLocks {
  private record Owner(Thread thread, Key key) {
    static Owner current(Key key) {
      return new Owner(Thread.currentThread(), key);
    }
  }

  private final CacheMaps maps;
  private final LeaseMap leases;
  private final MemberClasses classes;
  private final DroppedTtls droppedTtls;
  private final Map<Owner, KeyLock> held = new ConcurrentHashMap<>();

  CacheLocks(CacheMaps maps, LeaseMap leases, MemberClasses classes) {
    this.maps = maps;
    this.leases = leases;
    this.classes = classes;
    droppedTtls = new DroppedTtls(maps);
  }

  CacheMaps maps() {
    return maps;
  }

  LeaseMap leases() {
    return leases;
  }

  MemberClasses classes() {
    return classes;
  }

  DroppedTtls droppedTtls() {
    return droppedTtls;
  }

  void released(Key key) {
    held.remove(Owner.current(key));
    droppedTtls.keepWithinBound();
  }

  @Nullable KeyLock lock(Key key, boolean wait) {
    MapLock taken = wait ? maps.entries().lock(key) : maps.entries().tryLock(key);
    if (taken == null) {
      return null;
    }
    KeyLock lock = new KeyLock(this, key, taken);
    held.put(Owner.current(key), lock);
    return lock;
  }

  boolean isHeld(Key key) {
    return held.containsKey(Owner.current(key));
  }

  /** Acts under a key's lock, unless anybody has it. */
  Reply ifFree(Key key, Function<KeyLock, Reply> action) {
    KeyLock lock = lock(key, false);
    return lock == null ? Reply.LOCKED : thenRelease(lock, action);
  }

  /** Acts under a key's lock. The thread has it already if a listener or writer calls the cache. */
  <T> T holding(Key key, Function<KeyLock, T> action) {
    KeyLock own = held.get(Owner.current(key));
    return own != null ? action.apply(own) : thenRelease(requireNonNull(lock(key, true)), action);
  }

  private static <T> T thenRelease(KeyLock lock, Function<KeyLock, T> action) {
    try {
      return action.apply(lock);
    } finally {
      lock.release();
    }
  }
}

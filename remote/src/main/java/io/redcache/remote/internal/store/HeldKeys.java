package io.redcache.remote.internal.store;

import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.ServerCache;
import io.redcache.remote.internal.server.ServerLock;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The keys that this node's threads have locked. Locking one again costs no round trip. */
final class HeldKeys {
  /** One thread's lock of a key, which only that thread uses. */
  static final class Hold {
    final Key key;
    final ServerLock lock;

    /** The entry under the lock, once it has been decoded. */
    @Nullable StoredEntry entry;

    /** Another array, if the thread has since cleared the cache. */
    byte @Nullable [] decodedFrom;

    private int depth = 1;

    private Hold(Key key, ServerLock lock) {
      this.key = key;
      this.lock = lock;
    }
  }

  private record Owner(Thread thread, Key key) {
    static Owner current(Key key) {
      return new Owner(Thread.currentThread(), key);
    }
  }

  private final ServerCache server;
  private final Map<Owner, Hold> holds = new ConcurrentHashMap<>();

  /** How many threads think that they hold each key: more than one only if one has lost it. */
  private final Map<Key, Integer> holders = new ConcurrentHashMap<>();

  HeldKeys(ServerCache server) {
    this.server = server;
  }

  Hold lock(Key key) {
    Hold hold = holds.get(Owner.current(key));
    if (hold == null) {
      return keep(key, Objects.requireNonNull(server.lock(key, true)));
    }
    hold.depth++;
    return hold;
  }

  /** Returns null if any thread has the lock, this one included. */
  @Nullable Hold tryLock(Key key) {
    ServerLock lock = isHeldOnThisNode(key) ? null : server.lock(key, false);
    return lock == null ? null : keep(key, lock);
  }

  boolean isHeldByCurrentThread(Key key) {
    return holds.containsKey(Owner.current(key));
  }

  boolean isHeldOnThisNode(Key key) {
    return holders.containsKey(key);
  }

  boolean isEmpty() {
    return holds.isEmpty();
  }

  /** Returns whether that was the thread's last hold on the key. */
  boolean unlock(Hold hold) {
    if (--hold.depth > 0) {
      return false;
    }
    holds.remove(Owner.current(hold.key));
    holders.computeIfPresent(hold.key, (key, count) -> count == 1 ? null : count - 1);
    hold.lock.release();
    return true;
  }

  private Hold keep(Key key, ServerLock lock) {
    Hold hold = new Hold(key, lock);
    holds.put(Owner.current(key), hold);
    holders.merge(key, 1, Integer::sum);
    return hold;
  }
}

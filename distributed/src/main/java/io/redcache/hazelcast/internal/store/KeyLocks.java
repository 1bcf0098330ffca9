package io.redcache.hazelcast.internal.store;

import io.redcache.remote.internal.format.Key;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The key locks that this node's threads hold. Taking one again costs no round trip. */
final class KeyLocks {
  private final Entries entries;
  private final Map<Owner, Hold> holds = new ConcurrentHashMap<>();

  private record Owner(Thread thread, Key key) {
    static Owner current(Key key) {
      return new Owner(Thread.currentThread(), key);
    }
  }

  private record Hold(KeyLock lock, int depth) {}

  KeyLocks(Entries entries) {
    this.entries = entries;
  }

  KeyLock lock(Key key) {
    Hold hold = holds.get(Owner.current(key));
    if (hold != null) {
      return keep(hold.lock(), hold.depth() + 1);
    }
    KeyLock lock = new KeyLock(entries, key);
    lock.acquire(true);
    return keep(lock, 1);
  }

  /** Returns null if any thread has the lock, this one included. */
  @Nullable KeyLock tryLock(Key key) {
    KeyLock lock = new KeyLock(entries, key);
    return !isHeld(key) && lock.acquire(false) ? keep(lock, 1) : null;
  }

  /** Whether this thread has the lock. */
  boolean isHeld(Key key) {
    return !holds.isEmpty() && holds.containsKey(Owner.current(key));
  }

  /** The lock, if this thread has it. */
  @Nullable KeyLock held(Key key) {
    Hold hold = holds.get(Owner.current(key));
    return hold == null ? null : hold.lock();
  }

  void unlock(KeyLock lock) {
    Hold left =
        holds.computeIfPresent(
            Owner.current(lock.key()),
            (owner, hold) -> hold.depth() == 1 ? null : new Hold(lock, hold.depth() - 1));
    if (left == null) {
      lock.release();
    }
  }

  private KeyLock keep(KeyLock lock, int depth) {
    holds.put(Owner.current(lock.key()), new Hold(lock, depth));
    return lock;
  }
}

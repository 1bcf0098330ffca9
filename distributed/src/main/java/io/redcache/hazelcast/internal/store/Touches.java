package io.redcache.hazelcast.internal.store;

import io.redcache.internal.store.Entry;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * Stores the lifetimes that reads give to entries. That takes the key's lock, and a read must not
 * wait, so while the lock is taken the touch is put off: until its holder is done, if that is a
 * caller on this node, and otherwise from tick to tick.
 */
final class Touches {
  private record Touch(Entry seen, Entry touched) {}

  private final KeyLocks locks;
  private final BiConsumer<KeyLock, StoredEntry> set;
  private final Map<Key, Touch> postponed = new ConcurrentHashMap<>();

  Touches(KeyLocks locks, BiConsumer<KeyLock, StoredEntry> set) {
    this.locks = locks;
    this.set = set;
  }

  void touch(Key key, Entry seen, Entry touched) {
    Touch touch = new Touch(seen, touched);
    if (!tryApply(key, touch)) {
      postponed.put(key, touch);
    }
  }

  /** Makes the touch that was put off for a key, if there is one and the lock is to be had. */
  void catchUp(Key key) {
    Touch touch = postponed.get(key);
    if (touch != null && tryApply(key, touch)) {
      postponed.remove(key, touch);
    }
  }

  void catchUp() {
    postponed.keySet().forEach(this::catchUp);
  }

  private boolean tryApply(Key key, Touch touch) {
    KeyLock lock = locks.isHeld(key) ? locks.lock(key) : locks.tryLock(key);
    if (lock == null) {
      return false;
    }
    try {
      StoredEntry current = lock.entry();
      if (current != null && current.isSameWrite(touch.seen()) && !isOvertaken(touch, current)) {
        Envelope old = current.envelope();
        set.accept(
            lock, StoredEntry.of(touch.touched(), old.token(), old.writer(), old.writtenAt()));
      }
      return true;
    } finally {
      locks.unlock(lock);
    }
  }

  /** Whether another read has meanwhile extended the lifetime further than this one would. */
  private static boolean isOvertaken(Touch touch, Entry current) {
    long expiry = touch.touched().expiresAt();
    return expiry >= touch.seen().expiresAt() && expiry < current.expiresAt();
  }
}

package io.redcache.internal.local;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Overwriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A key's place in the store, from when it is first locked until it has neither an entry nor a
 * lock. One object serves the table, the lock, the deadlines and eviction, which keeps it to 40
 * bytes, or 48 in a bounded cache.
 */
class Node {
  static final byte MAX_USES = 3;

  private static final VarHandle ENTRY = handle("entry", Entry.class);
  private static final VarHandle LOCK = handle("lock", Object.class);

  final Object key;
  final int hash;

  /** Set under the key's lock, except that a read may swap in a new lifetime. */
  volatile @Nullable Entry entry;

  /** Belongs to {@link KeyLocks}. */
  volatile @Nullable Object lock;

  /** A ring that belongs to {@link Deadlines}. A node that is in none points to itself. */
  Node earlier = this;

  Node later = this;

  /** Recent uses, for {@link Eviction}. Races may lose a count, which does no harm. */
  byte uses = MAX_USES;

  /** Whether the entry is {@linkplain Overwriter#isRoutine routine}. Guarded by the key's lock. */
  boolean routine;

  Node(Object key, int hash) {
    this.key = key;
    this.hash = hash;
  }

  /** Saturates, so that reading a hot key, or any key of an unbounded cache, writes nothing. */
  final void markUsed() {
    byte seen = uses;
    if (seen < MAX_USES) {
      uses = (byte) (seen + 1);
    }
  }

  final @Nullable Entry swapEntry(@Nullable Entry next) {
    return (Entry) ENTRY.getAndSet(this, next);
  }

  final boolean replaceEntry(Entry expected, Entry next) {
    return ENTRY.compareAndSet(this, expected, next);
  }

  final @Nullable Object swapLock(@Nullable Object next) {
    return LOCK.getAndSet(this, next);
  }

  final boolean replaceLock(@Nullable Object expected, Object next) {
    return LOCK.compareAndSet(this, expected, next);
  }

  private static VarHandle handle(String field, Class<?> type) {
    try {
      return MethodHandles.lookup().findVarHandle(Node.class, field, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(field, e);
    }
  }
}

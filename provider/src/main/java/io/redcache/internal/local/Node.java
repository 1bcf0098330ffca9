package io.redcache.internal.local;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A key's place in the store, for as long as it has an entry, a lease or a lock. One object of 40
 * bytes serves the table, the lock, the lease, the deadlines and eviction.
 *
 * <p>The entry and the lease share one field, so an election, a touch and a write that ends a lease
 * are each one compare-and-set. Only the holder of the key's lock may add, replace or remove a
 * value. Leases and touches need no lock, so the holder too must compare and set.
 */
class Node {
  /** The state of a node that is leaving the table. It never changes again. */
  static final Object RETIRED = new Object();

  static final byte MAX_USES = 3;

  private static final VarHandle STATE = handle("state");
  private static final VarHandle LOCK = handle("lock");

  /**
   * The state of a key that has a lease.
   *
   * @param ended null until somebody waits for the lease to end
   */
  record Held(@Nullable Entry entry, Lease lease, @Nullable CompletableFuture<Void> ended) {}

  final Object key;
  final int hash;

  /** Null, an {@link Entry}, a {@link Held} or {@link #RETIRED}. */
  volatile @Nullable Object state;

  /** Belongs to {@link KeyLocks}. */
  volatile @Nullable Object lock;

  /** A ring that belongs to {@link Deadlines}. Null in a node that is in none. */
  @Nullable Node earlier;

  @Nullable Node later;

  /** The {@linkplain Eviction epoch} of the last use. Races on this and the next do no harm. */
  byte usedIn;

  /** In how many epochs it was used, less the chances that this has already bought it. */
  byte uses;

  /**
   * Whether the state is known to be a {@linkplain Writes routine} entry. It is written before each
   * change of state, so it is true of a state that was read before it.
   */
  boolean routine;

  /** Bits that say where {@link Upkeep} has this node on record. Guarded by its lock. */
  private byte marks;

  Node(Object key, int hash) {
    this.key = key;
    this.hash = hash;
  }

  static @Nullable Entry entryOf(@Nullable Object state) {
    if (state instanceof Held held) {
      return held.entry();
    }
    return state instanceof Entry entry ? entry : null;
  }

  static @Nullable Lease leaseOf(@Nullable Object state) {
    return state instanceof Held held ? held.lease() : null;
  }

  /** The state with another entry and the same lease. */
  static @Nullable Object withEntry(@Nullable Object state, @Nullable Entry entry) {
    return state instanceof Held held ? new Held(entry, held.lease(), held.ended()) : entry;
  }

  /** Wakes those who wait for the lease of a state that has been replaced. */
  static void leaseEnded(@Nullable Object state) {
    if (state instanceof Held held && held.ended() != null) {
      held.ended().complete(null);
    }
  }

  final @Nullable Entry entry() {
    return entryOf(state);
  }

  /** The entry unless it has tags. One test of its class settles that for most. */
  final @Nullable Entry untaggedEntry() {
    Object seen = state;
    if (seen != null && seen.getClass() == Entry.class) {
      return (Entry) seen;
    }
    Entry entry = entryOf(seen);
    return entry == null || entry.tags() != null ? null : entry;
  }

  /** Writes only at the first use in an epoch, and so never in a cache that is not missing. */
  final void markUsed(byte epoch) {
    if (usedIn != epoch) {
      usedIn = epoch;
      uses = (byte) Math.min(uses + 1, MAX_USES);
    }
  }

  /** Sets the state of a node that no other thread can see yet. */
  final void initialize(@Nullable Object first) {
    STATE.set(this, first);
  }

  final boolean replaceState(@Nullable Object expected, @Nullable Object next) {
    return replaceState(expected, next, false);
  }

  final boolean replaceState(@Nullable Object expected, @Nullable Object next, boolean isRoutine) {
    routine = isRoutine;
    return STATE.compareAndSet(this, expected, next);
  }

  /** Takes the entry from a locked node, and leaves its lease. */
  final @Nullable Entry takeEntry() {
    while (true) {
      Object seen = state;
      if (replaceState(seen, withEntry(seen, null))) {
        return entryOf(seen);
      }
    }
  }

  final @Nullable Object swapLock(@Nullable Object next) {
    return LOCK.getAndSet(this, next);
  }

  final boolean replaceLock(@Nullable Object expected, Object next) {
    return LOCK.compareAndSet(this, expected, next);
  }

  final boolean has(int mark) {
    return (marks & mark) != 0;
  }

  final void set(int mark, boolean on) {
    marks = (byte) (on ? marks | mark : marks & ~mark);
  }

  private static VarHandle handle(String field) {
    try {
      return MethodHandles.lookup().findVarHandle(Node.class, field, Object.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(field, e);
    }
  }
}

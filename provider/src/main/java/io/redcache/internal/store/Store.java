package io.redcache.internal.store;

import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Where one cache's entries and leases live. A store knows nothing of JCache or of the refresh
 * rules: it returns entries whatever their age, and offers a lock and a lease for each key.
 *
 * <p>Only the three methods that return a slot to write to, and {@link #clear}, wait for a key's
 * lock. A store never keeps a caller's key object unless it stores by reference.
 */
public interface Store<K, V> {

  /** The time in nanoseconds. All nodes that share the store agree on it. */
  long now();

  Packer<K> keys();

  Packer<V> values();

  // Entries

  /**
   * The short path for hits: the packed value, if it is at hand without I/O and its entry has not
   * reached {@link Entry#refreshAt}. Null only means that the caller must use {@link #get}.
   */
  @Nullable Object getFresh(K key);

  /** Reads an entry, as a use that eviction takes into account. */
  @Nullable Entry get(K key);

  /** As {@link #get}, for several keys. Absent ones are left out. */
  default Map<K, Entry> getAll(Collection<? extends K> keys) {
    Map<K, Entry> entries = new HashMap<>();
    for (K key : keys) {
      Entry entry = get(key);
      if (entry != null) {
        entries.put(key, entry);
      }
    }
    return entries;
  }

  /** Reads the latest entry, past any near cache, and not as a use. */
  @Nullable Entry peek(K key);

  /**
   * Gives an entry the lifetime of {@code touched} after a read, unless it has been replaced. This
   * is not a write: other nodes hear nothing, and the lease stays.
   */
  void touch(K key, Entry seen, Entry touched);

  /** Copies of the keys, each at most once, including all that are there throughout. */
  Iterator<K> keyIterator();

  long size();

  /** Drops every entry and lease, with no word to any listener. */
  void clear();

  // Locks

  /** Locks a key, and no other. The lock is reentrant, and waiting for it keeps any interrupt. */
  Slot lock(K key);

  /** As {@link #lock}, but returns null at once if any thread, this one included, has the lock. */
  @Nullable Slot tryLock(K key);

  /**
   * Makes one write that does not depend on the old entry. It waits for the key's lock, but need
   * not take it.
   *
   * @return the old entry, or null if there was none or it would cost a round trip
   */
  default @Nullable Entry overwrite(K key, Object packed, Overwriter overwriter) {
    try (Slot slot = lock(key)) {
      long now = now();
      Entry old = slot.entry();
      slot.write(overwriter.entryFor(old, packed, now), now);
      return old;
    }
  }

  /** Locks distinct keys, in an order that cannot deadlock with another such call. */
  Map<K, Slot> lockAll(Collection<? extends K> keys);

  boolean isLockedByCurrentThread(K key);

  // Leases. Each method takes the entry that the caller last read, so that a store whose writes
  // cannot delete a lease can recognise one that a write has ended.

  /** The key's lease, running or not, unless a write or removal has ended it. */
  @Nullable Lease lease(K key, @Nullable Entry seen);

  /** As {@link #lease}, but a running lease may be answered from a recent memory of it. */
  default @Nullable Lease recentLease(K key, @Nullable Entry seen) {
    return lease(key, seen);
  }

  /**
   * Atomically replaces the key's lease, if it has the id of {@code expected}. Null stands for no
   * lease on both sides. The entry may have changed since {@code seen}, so a winner reads it again.
   */
  boolean replaceLease(K key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next);

  /**
   * Completes once a lease has been ended or replaced, or its loading JVM has fallen silent, and at
   * the latest when the store closes. Callers share the future, so they must not complete it.
   */
  CompletableFuture<Void> whenLeaseEnds(K key, @Nullable Entry seen, Lease lease);

  /** Ends every lease, so that no load in flight is stored. May wait for a key's lock. */
  void endLeases();

  // Lifecycle

  /** Starts reporting to the observer. Called once, before any other method. */
  void start(StoreObserver<K> observer);

  /** Says whether this node has listeners, and so needs to hear of other nodes' changes. */
  default void watch(boolean listening) {}

  /** Reports the entries that are due and drops spent leases. Called at every tick. */
  void cleanUp();

  /** Releases this node's resources. Entries in a shared store remain. */
  void close();
}

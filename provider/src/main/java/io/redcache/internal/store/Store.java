package io.redcache.internal.store;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.internal.time.Alarm;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where one cache's entries and leases live. A store knows nothing of JCache or of the refresh
 * rules. It returns entries whatever their age, and offers the steps that the rules need:
 *
 * <ul>
 *   <li><b>read</b>: {@link #get} and {@link #peek}.
 *   <li><b>elect</b>: {@link #elect} takes a key's lease, and {@link #replaceLease} gives it up.
 *   <li><b>publish, write and delete</b>: {@link #write} makes a change if a {@link Condition}
 *       holds, and ends the lease. To publish a load is to write on condition that its lease
 *       stands.
 *   <li><b>exclusive</b>: {@link #lock} holds a key while user code runs.
 * </ul>
 *
 * <p>Each step is atomic for its key, and has a bulk form that is atomic for each key alone. The
 * defaults build steps from the lock and the lease, which costs nothing in one JVM. A shared store
 * overrides them to save round trips. A store never keeps a caller's key object unless it stores by
 * reference.
 */
public interface Store<K, V> {
  /** The time in nanoseconds. All nodes that share the store agree on it. */
  long now();

  Packer<K> keys();

  Packer<V> values();

  /** Runs the steps of a caller that must not block. It may refuse them when it is full. */
  default Executor asyncSteps() {
    return Runnable::run;
  }

  /**
   * The store for operations that promise atomicity. It fails in an outage, even if this one would
   * carry on with a stand-in.
   */
  default Store<K, V> atomic() {
    return this;
  }

  /** Whether other nodes use the entries too, so that reading one costs a round trip. */
  default boolean isShared() {
    return tagLog() != null;
  }

  /** Whether a read and a {@link #write} cost more than the same change under the key's lock. */
  default boolean prefersLocks() {
    return false;
  }

  /** Null if no other node shares the entries. */
  default @Nullable TagLog tagLog() {
    return null;
  }

  // Read

  /**
   * The short path for hits: the packed value, if it is at hand without I/O, and its entry has no
   * tags and has not reached {@link Entry#refreshAt}. Null only means that the caller must use
   * {@link #get}.
   */
  @Nullable Object getFresh(K key);

  /** Reads an entry, as a use that eviction takes into account. */
  @Nullable Entry get(K key);

  /** As {@link #get}, for several keys. Absent ones are left out. */
  default Map<K, Entry> getAll(Collection<? extends K> keys) {
    return each(keys, this::get);
  }

  /** Reads the latest entry, past any near cache, and not as a use. */
  @Nullable Entry peek(K key);

  default Map<K, Entry> peekAll(Collection<? extends K> keys) {
    return each(keys, this::peek);
  }

  /**
   * Gives an entry the lifetime of {@code touched} after a read of {@code seen}, unless a write has
   * since removed it or started a new lifetime. This is not a write: other nodes hear nothing, and
   * the lease stays.
   */
  void touch(K key, Entry seen, Entry touched);

  /** Copies of the keys, each at most once, including all that are there throughout. */
  Iterator<K> keyIterator();

  /**
   * As {@link #keyIterator}, for a caller that removes them all. A store that cannot list every key
   * must see to the others itself.
   */
  default Iterator<K> keysToRemove() {
    return keyIterator();
  }

  long size();

  // Elect. Each method takes the entry that the caller last read, so that a store whose writes
  // cannot delete a lease can recognise one that a write has ended.

  /**
   * Grants a lease if the key's entry and lease are still those that the request names. It does not
   * wait for the key's lock.
   *
   * @return the key's state afterwards, whether or not the lease was granted
   */
  default KeyState elect(K key, LeaseRequest request) {
    Entry seen = request.seen();
    boolean leased = replaceLease(key, seen, request.previous(), request.lease());
    boolean granted = false;
    Entry entry;
    try {
      // The last refresher may have written, and so freed the lease, since the caller's read.
      entry = peek(key);
      granted = leased && Entry.unchanged(seen, entry);
    } finally {
      if (leased && !granted) {
        replaceLease(key, seen, request.lease(), null);
      }
    }
    return new KeyState(entry, granted ? request.lease() : lease(key, entry));
  }

  /** If this throws, the store must let whichever leases it granted run out. */
  default Map<K, KeyState> electAll(Map<K, LeaseRequest> requests) {
    Map<K, KeyState> states = new HashMap<>();
    try {
      requests.forEach((key, request) -> states.put(key, elect(key, request)));
      return states;
    } catch (RuntimeException | Error e) {
      requests.forEach(
          (key, request) -> {
            if (states.containsKey(key)) {
              replaceLease(key, request.seen(), request.lease(), null);
            }
          });
      throw e;
    }
  }

  /** The key's lease, running or not, unless a write or removal has ended it. */
  @Nullable Lease lease(K key, @Nullable Entry seen);

  /** As {@link #lease}, but a running lease may be answered from a recent memory of it. */
  default @Nullable Lease recentLease(K key, @Nullable Entry seen) {
    return lease(key, seen);
  }

  /** A lease that this node can tell of without I/O. Null only means that it knows of none. */
  default @Nullable Lease knownLease(K key, @Nullable Entry seen) {
    return null;
  }

  /**
   * Atomically replaces the key's lease, if it has the id of {@code expected}. Null stands for no
   * lease on both sides.
   */
  boolean replaceLease(K key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next);

  /** As {@link #replaceLease} for each key, to give up the leases of a batch. */
  default void replaceLeases(Map<K, LeaseRequest> requests) {
    requests.forEach((key, next) -> replaceLease(key, next.seen(), next.previous(), next.lease()));
  }

  /**
   * Completes once a lease has been ended or replaced, or its loading JVM has fallen silent, and at
   * the latest when the store closes. Callers share the future, so they must not complete it.
   */
  CompletableFuture<Void> whenLeaseEnds(K key, @Nullable Entry seen, Lease lease);

  /** Ends every lease, so that no load in flight is stored. May wait for a key's lock. */
  void endLeases();

  // Publish, write and delete

  /**
   * Makes a change if the key meets its condition and nobody has it locked. A shared store may wait
   * for another node's lock. It may skip the condition only to store an entry that is {@link
   * Condition#ROUTINE} and keeps no lifetime.
   */
  default Written write(K key, Write write) {
    try (Slot slot = tryLock(key)) {
      if (slot == null) {
        return Written.LOCKED;
      }
      Entry current = slot.entry();
      Lease lease = write.condition() instanceof Condition.Leased ? lease(key, current) : null;
      if (!write.accepts(current, lease)) {
        return Written.refused(current);
      }
      Entry next = write.resultOver(current);
      if (next != null && write.keepsLifetime() && current != null && current.isLive(write.now())) {
        slot.update(next, write.now());
      } else {
        slot.write(next, write.now());
      }
      return Written.over(current, write.now());
    }
  }

  default Map<K, Written> writeAll(Map<K, Write> writes) {
    Map<K, Written> results = new HashMap<>();
    writes.forEach((key, write) -> results.put(key, write(key, write)));
    return results;
  }

  /** Drops every entry and lease, with no word to any listener. Waits for locked keys. */
  void clear();

  /**
   * Removes every entry at about the cost of {@link #clear}, for a node with no writer or listener.
   * Listeners on other nodes hear of each removal.
   *
   * @param counts whether the caller needs the number
   * @return how many live entries there were, or nothing if the caller must remove them by key
   */
  default OptionalLong removeAll(boolean counts) {
    return OptionalLong.empty();
  }

  /** Removes the entries that {@link #keyIterator} leaves out because it cannot read their keys. */
  default void removeUnreadableKeys() {}

  // Exclusive

  /** Locks a key, and no other. The lock is reentrant, and waiting for it keeps any interrupt. */
  Slot lock(K key);

  /** As {@link #lock}, but returns null at once if any thread, this one included, has the lock. */
  @Nullable Slot tryLock(K key);

  /** Locks distinct keys, in an order that cannot deadlock with another such call. */
  Map<K, Slot> lockAll(Collection<? extends K> keys);

  boolean isLockedByCurrentThread(K key);

  // Lifecycle

  /** Starts reporting to the observer. Called once, before any other method. */
  void start(StoreObserver<K> observer);

  /** Says whether this node has listeners, and so needs to hear of other nodes' changes. */
  default void watch(boolean listening) {}

  /** Tells of a mode that was set while the cache runs. In {@code OFF} no hit may be late. */
  default void modeChanged(RefreshMode mode) {}

  /**
   * The alarm by which the store asks for {@link #cleanUp}. The cache takes it once, and may ring
   * it too.
   */
  default Alarm alarm() {
    return Alarm.atEveryTick();
  }

  /** Reports the entries that are due and drops spent leases. Called when the alarm rings. */
  void cleanUp();

  /** Releases this node's resources. Entries in a shared store remain. */
  void close();

  /**
   * Takes the size limit of a changed configuration, and evicts down to it. If this throws, nothing
   * has changed.
   *
   * @throws UnsupportedOperationException if the store cannot change its limit while it runs
   */
  default void resize(RedCacheConfiguration<K, V> next) {
    throw new UnsupportedOperationException(
        "a shared store's size limit belongs to its servers and cannot change while the cache runs; change it there, or create the cache again");
  }

  private Map<K, Entry> each(Collection<? extends K> keys, Function<K, @Nullable Entry> read) {
    Map<K, Entry> entries = new HashMap<>();
    keys.forEach(key -> entries.computeIfAbsent(key, read));
    return entries;
  }
}

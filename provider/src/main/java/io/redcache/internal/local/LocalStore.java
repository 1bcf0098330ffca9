package io.redcache.internal.local;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Overwriter;
import io.redcache.internal.store.Packer;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreObserver;
import io.redcache.internal.time.Background;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Entries on the heap. A reader finds a node and reads its immutable entry, with no lock. A writer
 * locks the node and publishes a new entry. Locking an absent key adds an empty node, and a node
 * that is empty when it is unlocked leaves the table.
 *
 * <p>A write ends the lease after it has published, and an election takes the lease before it reads
 * the entry again. So when the two race, one of them always sees the other.
 */
final class LocalStore<K, V> implements Store<K, V> {
  private final Table table = new Table();
  private final KeyLocks locks = new KeyLocks();
  private final Deadlines deadlines = new Deadlines();
  private final LocalLeases leases = new LocalLeases();
  private final LongAdder size = new LongAdder();

  /** Held while locking keys that their hashes cannot order. */
  private final ReentrantLock tieBreak = new ReentrantLock();

  /** Makes a clean-up wait for one under way, so that it returns with the work done. */
  private final ReentrantLock cleaning = new ReentrantLock();

  private final LocalClock clock;
  private final @Nullable Eviction eviction;
  private final Packer<K> keys;
  private final Packer<V> values;
  private final Statistics statistics;
  private final Background background;
  private volatile @Nullable StoreObserver<K> observer;

  LocalStore(
      String name,
      RedCacheConfiguration<K, V> configuration,
      Statistics statistics,
      Background background) {
    this.statistics = statistics;
    this.background = background;
    clock = new LocalClock(configuration.getTimeSource().orElse(null));
    long maximumSize = configuration.getMaximumSize().orElse(0);
    eviction = maximumSize == 0 ? null : new Eviction(maximumSize);
    keys = configuration.isStoreByValue() ? ByValue.forKeys(name) : new ByReference<>();
    values = configuration.isStoreByValue() ? ByValue.forValues(name) : new ByReference<>();
  }

  @Override
  public long now() {
    return clock.now();
  }

  @Override
  public Packer<K> keys() {
    return keys;
  }

  @Override
  public Packer<V> values() {
    return values;
  }

  @Override
  public @Nullable Object getFresh(K key) {
    Node node = table.find(key);
    if (node == null) {
      return null;
    }
    Entry entry = node.entry;
    if (entry == null || !clock.isBefore(entry.refreshAt())) {
      return null;
    }
    node.markUsed();
    return entry.value();
  }

  @Override
  public @Nullable Entry get(K key) {
    Node node = table.find(key);
    if (node == null) {
      return null;
    }
    node.markUsed();
    return node.entry;
  }

  @Override
  public @Nullable Entry peek(K key) {
    Node node = table.find(key);
    return node == null ? null : node.entry;
  }

  @Override
  public void touch(K key, Entry seen, Entry touched) {
    Node node = table.find(key);
    if (node != null
        && node.replaceEntry(seen, touched)
        && touched.keptUntil() < seen.keptUntil()) {
      deadlines.update(node, now());
    }
  }

  @Override
  public Iterator<K> keyIterator() {
    return StreamSupport.stream(table.spliterator(), false)
        .filter(node -> node.entry != null)
        .map(node -> keys.copy(keyOf(node)))
        .iterator();
  }

  @Override
  public long size() {
    return Math.max(0, size.sum());
  }

  @Override
  public void clear() {
    endLeases();
    for (Node node : table) {
      try (Slot slot = lock(node)) {
        if (slot != null) {
          slot.write(null, 0);
        }
      }
    }
  }

  @Override
  public Slot lock(K key) {
    while (true) {
      Node node = table.find(key);
      Slot slot = node == null ? lockAbsent(key) : lock(node);
      if (slot != null) {
        return slot;
      }
    }
  }

  @Override
  public @Nullable Slot tryLock(K key) {
    Node node = table.find(key);
    if (node == null) {
      return lockAbsent(key);
    }
    return KeyLocks.tryLock(node) ? new NodeSlot(node, true) : null;
  }

  /** Saves a slot, and for a key that is put again and again, the cache miss on its old entry. */
  @Override
  public @Nullable Entry overwrite(K key, Object packed, Overwriter overwriter) {
    Node node = table.find(key);
    if (node == null || !KeyLocks.tryLock(node)) {
      return Store.super.overwrite(key, packed, overwriter);
    }
    try {
      long now = now();
      Entry old = node.entry;
      if (node.routine) {
        node.swapEntry(overwriter.entryFor(null, packed, now));
        node.markUsed();
      } else {
        Entry next = overwriter.entryFor(old, packed, now);
        publish(node, next, now);
        node.routine = overwriter.isRoutine(next);
      }
      leases.end(node.key);
      return old;
    } finally {
      unlock(node);
    }
  }

  @Override
  public Map<K, Slot> lockAll(Collection<? extends K> unordered) {
    List<K> ordered = new ArrayList<>(unordered);
    ordered.sort(Comparator.comparingInt(Object::hashCode));
    boolean tied = ordered.stream().mapToInt(Object::hashCode).distinct().count() < ordered.size();
    Map<K, Slot> slots = new LinkedHashMap<>();
    if (tied) {
      tieBreak.lock();
    }
    try {
      ordered.forEach(key -> slots.computeIfAbsent(key, this::lock));
      return slots;
    } catch (RuntimeException | Error e) {
      slots.values().forEach(Slot::close);
      throw e;
    } finally {
      if (tied) {
        tieBreak.unlock();
      }
    }
  }

  @Override
  public boolean isLockedByCurrentThread(K key) {
    Node node = table.find(key);
    return node != null && KeyLocks.isHeldByCurrentThread(node);
  }

  @Override
  public @Nullable Lease lease(K key, @Nullable Entry seen) {
    return leases.get(key);
  }

  @Override
  public boolean replaceLease(
      K key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next) {
    boolean replaced = leases.replace(next == null ? key : keys.copy(key), expected, next);
    if (replaced && next != null && peek(key) == null) {
      leases.orphan(key);
    }
    return replaced;
  }

  @Override
  public CompletableFuture<Void> whenLeaseEnds(K key, @Nullable Entry seen, Lease lease) {
    return leases.whenEnded(key, lease);
  }

  @Override
  public void endLeases() {
    for (Object key : leases.keys()) {
      leases.end(key);
      // A load that had already found its lease in place must land before our caller lists keys.
      Node node = table.find(key);
      Slot slot = node == null || node.entry != null ? null : lock(node);
      if (slot != null) {
        slot.close();
      }
    }
  }

  @Override
  public void start(StoreObserver<K> observer) {
    this.observer = observer;
    clock.start(background);
  }

  @Override
  public void cleanUp() {
    StoreObserver<K> target = observer;
    if (target == null) {
      return;
    }
    cleaning.lock();
    try {
      long now = now();
      deadlines.sweep(now, node -> target.due(keyOf(node)));
      leases.sweep(now);
      trim();
    } finally {
      cleaning.unlock();
    }
  }

  @Override
  public void close() {
    observer = null;
    clock.stop();
    leases.keys().forEach(leases::end);
    // Users may keep a closed cache, which must not keep its entries.
    for (Node node : table) {
      if (KeyLocks.tryLock(node)) {
        discard(node);
      }
    }
  }

  /** Returns null if the node has left the table. */
  private @Nullable Slot lock(Node node) {
    if (KeyLocks.tryLock(node)) {
      return new NodeSlot(node, true);
    }
    if (KeyLocks.isHeldByCurrentThread(node)) {
      return new NodeSlot(node, false);
    }
    return locks.lock(node) ? new NodeSlot(node, true) : null;
  }

  /** Returns null if another thread added the key first. */
  private @Nullable Slot lockAbsent(K key) {
    K own = keys.copy(key);
    int hash = Table.hash(own);
    Node node = eviction == null ? new Node(own, hash) : new Eviction.Queued(own, hash);
    node.lock = Thread.currentThread();
    return table.add(node) ? new NodeSlot(node, true) : null;
  }

  private void unlock(Node node) {
    if (node.entry == null) {
      retire(node);
    } else {
      KeyLocks.unlock(node);
      trim();
    }
  }

  /** Changes a locked node's entry, and keeps the size, eviction and deadlines in step. */
  private void publish(Node node, @Nullable Entry next, long now) {
    node.routine = false;
    Entry old = node.swapEntry(next);
    if (old != null && next != null) {
      node.markUsed();
    } else if (old != null || next != null) {
      size.add(old == null ? 1 : -1);
      if (eviction != null && old == null) {
        eviction.add(node);
      } else if (eviction != null) {
        eviction.remove(node);
      }
    }
    long filed = old == null ? Nanos.FOREVER : old.keptUntil();
    if (next == null ? old != null : next.keptUntil() < filed) {
      deadlines.update(node, now);
    }
  }

  private void trim() {
    if (eviction != null) {
      for (Node victim = eviction.lockVictim(); victim != null; victim = eviction.lockVictim()) {
        discard(victim);
        statistics.count(Counter.EVICTIONS);
      }
    }
  }

  /** Empties and unlocks a node. A load in flight keeps its lease. */
  private void discard(Node node) {
    publish(node, null, 0);
    leases.orphan(node.key);
    retire(node);
  }

  private void retire(Node node) {
    table.remove(node);
    KeyLocks.retire(node);
  }

  @SuppressWarnings("unchecked") // Only lockAbsent puts nodes in the table.
  private K keyOf(Node node) {
    return (K) node.key;
  }

  private final class NodeSlot implements Slot {
    private final Node node;

    /** False when the thread already held the lock, which its first slot will release. */
    private final boolean outermost;

    NodeSlot(Node node, boolean outermost) {
      this.node = node;
      this.outermost = outermost;
    }

    @Override
    public @Nullable Entry entry() {
      return node.entry;
    }

    @Override
    public void write(@Nullable Entry next, long now) {
      publish(node, next, now);
      leases.end(node.key);
    }

    @Override
    public void reclaim(long now) {
      publish(node, null, now);
      leases.orphan(node.key);
    }

    @Override
    public void close() {
      if (outermost) {
        unlock(node);
      }
    }
  }
}

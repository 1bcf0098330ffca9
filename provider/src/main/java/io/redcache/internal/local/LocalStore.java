package io.redcache.internal.local;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Packer;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreObserver;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import io.redcache.internal.time.Alarm;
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
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Entries on the heap. A reader finds a key's {@link Node} in the {@link Table} and reads its
 * immutable entry, with no lock. {@link Writes} lock the node and publish a new entry, {@link
 * LocalLeases} keep the lease beside it, and both tell {@link Upkeep}, which evicts and expires.
 * Locking or leasing an absent key adds a node, and a node that is left empty leaves the table.
 */
final class LocalStore<K, V> implements Store<K, V> {
  /** Bounds how long the cache's other housekeeping, which only frees memory, is put off. */
  private static final long LONGEST_REST = 10 * Nanos.SECOND;

  private final Table table = new Table();
  private final KeyLocks locks = new KeyLocks(table);

  /** Held while locking keys that their hashes cannot order. */
  private final ReentrantLock tieBreak = new ReentrantLock();

  private final LocalClock clock;
  private final Scales<K, V> scales;
  private final RefreshMode firstMode;
  private final Alarm alarm;
  private final Upkeep upkeep;
  private final Writes<K> writes;
  private final LocalLeases<K> leases;
  private final Packer<K> keys;
  private final Packer<V> values;
  private final Background background;
  private volatile @Nullable StoreObserver<K> observer;

  LocalStore(
      String name,
      RedCacheConfiguration<K, V> configuration,
      Statistics statistics,
      Background background) {
    this.background = background;
    clock = new LocalClock(configuration.getTimeSource().orElse(null));
    scales = new Scales<>(name, configuration);
    alarm = new Alarm(clock.isReal() ? LONGEST_REST : 0);
    upkeep = new Upkeep(locks, statistics, background, alarm, scales.weighs());
    upkeep.limit(scales.limitOf(configuration), table);
    writes = new Writes<>(table, locks, upkeep, scales, statistics);
    leases = new LocalLeases<>(table, locks, upkeep, scales);
    keys = scales.keys();
    values = scales.values();
    firstMode = configuration.getRefreshMode();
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
    Entry entry = node.untaggedEntry();
    if (entry == null || !clock.isBefore(entry.refreshAt())) {
      return null;
    }
    upkeep.markUsed(node);
    return entry.value();
  }

  @Override
  public @Nullable Entry get(K key) {
    Node node = table.find(key);
    if (node == null) {
      return null;
    }
    upkeep.markUsed(node);
    return node.entry();
  }

  @Override
  public @Nullable Entry peek(K key) {
    return Node.entryOf(table.stateOf(key));
  }

  @Override
  public void touch(K key, Entry seen, Entry touched) {
    writes.touch(key, seen, touched);
  }

  @Override
  public Iterator<K> keyIterator() {
    upkeep.catchUp();
    return StreamSupport.stream(table.spliterator(), false)
        .filter(node -> node.entry() != null)
        .map(node -> keys.copy(scales.keyOf(node)))
        .iterator();
  }

  @Override
  public long size() {
    return upkeep.size();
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
    return KeyLocks.tryLock(node) ? writes.slot(node, true) : null;
  }

  @Override
  public Written write(K key, Write write) {
    return writes.write(key, write);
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
  public @Nullable Lease knownLease(K key, @Nullable Entry seen) {
    return leases.get(key);
  }

  @Override
  public KeyState elect(K key, LeaseRequest request) {
    return leases.elect(key, request);
  }

  @Override
  public boolean replaceLease(
      K key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next) {
    return leases.replace(key, expected, next);
  }

  @Override
  public CompletableFuture<Void> whenLeaseEnds(K key, @Nullable Entry seen, Lease lease) {
    return leases.whenEnded(key, lease);
  }

  @Override
  public void endLeases() {
    for (Node node : table) {
      // A load that had already found its lease in place must land before our caller lists keys.
      Slot slot = leases.end(node) && node.entry() == null ? lock(node) : null;
      if (slot != null) {
        slot.close();
      }
    }
  }

  @Override
  public void start(StoreObserver<K> observer) {
    this.observer = observer;
    modeChanged(firstMode);
  }

  @Override
  public void modeChanged(RefreshMode next) {
    if (next == RefreshMode.OFF) {
      clock.makeExact();
    } else {
      clock.approximate(background);
    }
  }

  @Override
  public void resize(RedCacheConfiguration<K, V> next) {
    upkeep.limit(scales.limitOf(next), table);
  }

  @Override
  public Alarm alarm() {
    return alarm;
  }

  @Override
  public void cleanUp() {
    StoreObserver<K> target = observer;
    if (target != null) {
      upkeep.sweep(now(), node -> expire(node, target));
      alarm.ringWithin(upkeep.nextSweep() - now());
    }
  }

  @Override
  public void close() {
    observer = null;
    clock.makeExact();
    // Users may keep a closed cache, which must not keep its entries.
    for (Node node : table) {
      leases.end(node);
      if (KeyLocks.tryLock(node)) {
        try (Slot slot = writes.slot(node, true)) {
          slot.write(null, 0);
        }
      }
    }
    upkeep.catchUp();
  }

  /** A key that is stored by reference may have changed, and then only its node leads to it. */
  private void expire(Node node, StoreObserver<K> target) {
    if (table.finds(node)) {
      target.due(scales.keyOf(node));
    } else {
      writes.discardIfDue(node, now());
    }
  }

  /** Returns null if the node has left the table. */
  private @Nullable Slot lock(Node node) {
    if (KeyLocks.tryLock(node)) {
      return writes.slot(node, true);
    }
    if (KeyLocks.isHeldByCurrentThread(node)) {
      return writes.slot(node, false);
    }
    return locks.lock(node) ? writes.slot(node, true) : null;
  }

  /** Returns null if another thread added the key first. */
  private @Nullable Slot lockAbsent(K key) {
    Node node = scales.newNode(key);
    node.lock = Thread.currentThread();
    return table.add(node) ? writes.slot(node, true) : null;
  }
}

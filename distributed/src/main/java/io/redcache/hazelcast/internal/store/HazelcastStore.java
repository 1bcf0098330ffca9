package io.redcache.hazelcast.internal.store;

import com.hazelcast.map.IMap;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Overwriter;
import io.redcache.internal.store.Packer;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreObserver;
import io.redcache.internal.time.Background;
import io.redcache.remote.internal.codec.KeyPacker;
import io.redcache.remote.internal.codec.ValuePacker;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** One node's view of a cache that lives in two Hazelcast maps, of entries and of leases. */
final class HazelcastStore<K, V> implements Store<K, V> {
  private final KeyPacker<K> keys;
  private final ValuePacker<V> values;
  private final StoreClock clock;
  private final Entries entries;
  private final Leases leases;
  private final SizeLimit sizeLimit;
  private final @Nullable NearCache near;
  private final Background background;
  private final KeyLocks locks;
  private final Touches touches;
  private final Reclaimer reclaimer;
  private final ChangeFeed changes;

  private volatile @Nullable StoreObserver<K> observer;
  private volatile @Nullable Future<?> heartbeat;

  /** The parts that differ with the manager's settings. */
  record Parts(Entries entries, Leases leases, SizeLimit sizeLimit, @Nullable NearCache near) {}

  HazelcastStore(
      KeyPacker<K> keys,
      ValuePacker<V> values,
      StoreClock clock,
      Parts parts,
      Background background) {
    this.keys = keys;
    this.values = values;
    this.clock = clock;
    this.background = background;
    entries = parts.entries();
    leases = parts.leases();
    sizeLimit = parts.sizeLimit();
    near = parts.near();
    locks = new KeyLocks(entries);
    touches = new Touches(locks, this::set);
    reclaimer = new Reclaimer(entries, clock);
    changes = new ChangeFeed(entries, reclaimer, clock, this::changedElsewhere);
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
    Entry copy = near == null ? null : near.find(keys.pack(key));
    return copy == null ? null : copy.value();
  }

  @Override
  public @Nullable Entry get(K key) {
    Key packed = keys.pack(key);
    if (near == null) {
      return entries.read(packed);
    }
    StoredEntry entry = near.find(packed);
    if (entry == null) {
      NearCache.Copy claim = near.claim(packed);
      entry = entries.read(packed);
      near.fill(packed, claim, entry);
    }
    return entry;
  }

  @Override
  public Map<K, Entry> getAll(Collection<? extends K> wanted) {
    Map<K, Entry> found = new HashMap<>();
    Map<K, Key> remote = new HashMap<>();
    Map<Key, NearCache.@Nullable Copy> claims = new HashMap<>();
    for (K key : wanted) {
      Key packed = keys.pack(key);
      Entry copy = near == null ? null : near.find(packed);
      if (copy != null) {
        found.put(key, copy);
      } else {
        remote.put(key, packed);
        claims.put(packed, near == null ? null : near.claim(packed));
      }
    }
    Map<Key, StoredEntry> fetched = remote.isEmpty() ? Map.of() : entries.readAll(claims.keySet());
    remote.forEach(
        (key, packed) -> {
          StoredEntry entry = fetched.get(packed);
          if (entry != null) {
            found.put(key, entry);
          }
          if (near != null) {
            near.fill(packed, claims.get(packed), entry);
          }
        });
    return found;
  }

  @Override
  public @Nullable Entry peek(K key) {
    return entries.read(keys.pack(key));
  }

  @Override
  public void touch(K key, Entry seen, Entry touched) {
    touches.touch(keys.pack(key), seen, touched);
  }

  @Override
  public Iterator<K> keyIterator() {
    return entries.map().keys().stream().map(this::decode).flatMap(Optional::stream).iterator();
  }

  @Override
  public long size() {
    return entries.map().call(IMap::size);
  }

  @Override
  public void clear() {
    for (Key key : Entries.clearUnlocked(entries.map(), leases::endAll)) {
      try (LockedSlot slot = new LockedSlot(locks.lock(key))) {
        leases.beforeRemoval(key);
        slot.lock.erase(true);
      }
    }
    if (near != null) {
      near.dropAll();
    }
  }

  @Override
  public Slot lock(K key) {
    return new LockedSlot(locks.lock(keys.packToWrite(key)));
  }

  @Override
  public @Nullable Slot tryLock(K key) {
    KeyLock lock = locks.tryLock(keys.packToWrite(key));
    return lock == null ? null : new LockedSlot(lock);
  }

  /** Writes in one round trip. Hazelcast makes the write wait for whoever has the key's lock. */
  @Override
  public @Nullable Entry overwrite(K key, Object value, Overwriter overwriter) {
    Key packed = keys.packToWrite(key);
    if (locks.isHeld(packed)) {
      return Store.super.overwrite(key, value, overwriter);
    }
    long now = now();
    StoredEntry entry = entries.stamp(overwriter.entryFor(null, value, now), now);
    try {
      entries.overwrite(packed, entry);
    } finally {
      afterSet(packed, entry);
    }
    leases.afterWrite(packed, sizeLimit.isSet());
    return null;
  }

  @Override
  public Map<K, Slot> lockAll(Collection<? extends K> wanted) {
    Map<K, Key> packed = new HashMap<>();
    wanted.forEach(key -> packed.put(key, keys.packToWrite(key)));
    Map<K, Slot> slots = new LinkedHashMap<>();
    try {
      packed.entrySet().stream()
          .sorted(Map.Entry.comparingByValue())
          .forEach(key -> slots.put(key.getKey(), new LockedSlot(locks.lock(key.getValue()))));
      return slots;
    } catch (RuntimeException | Error e) {
      slots.values().forEach(Slot::close);
      throw e;
    }
  }

  @Override
  public boolean isLockedByCurrentThread(K key) {
    return locks.isHeld(keys.pack(key));
  }

  @Override
  public @Nullable Lease lease(K key, @Nullable Entry seen) {
    Key packed = keys.pack(key);
    KeyLock lock = locks.held(packed);
    Envelope unreadable = lock == null ? null : lock.unreadable();
    if (unreadable != null) {
      leases.endLoadBefore(packed, unreadable.writtenAt());
    }
    return leases.find(packed, seen);
  }

  @Override
  public @Nullable Lease recentLease(K key, @Nullable Entry seen) {
    return leases.findRecent(keys.pack(key), seen);
  }

  @Override
  public boolean replaceLease(
      K key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next) {
    return leases.replace(keys.pack(key), seen, expected, next);
  }

  @Override
  public CompletableFuture<Void> whenLeaseEnds(K key, @Nullable Entry seen, Lease lease) {
    return leases.whenEnds(keys.pack(key), lease);
  }

  @Override
  public void endLeases() {
    // A load that had already found its lease in place must land before our caller lists keys.
    Set<Key> unlisted = new HashSet<>(leases.endAll());
    unlisted.removeAll(entries.map().readAll(unlisted).keySet());
    unlisted.forEach(key -> locks.unlock(locks.lock(key)));
  }

  @Override
  public void start(StoreObserver<K> observer) {
    this.observer = observer;
    if (near != null) {
      entries.map().listen(near, false);
    }
    sizeLimit.enforce(entries.map(), this::dropCopy);
    // Apart from cleanUp, where a slow listener could hold the heartbeats up.
    heartbeat = background.housekeep(entries.cacheName(), () -> whileConnected(leases::beat));
  }

  @Override
  public void watch(boolean listening) {
    changes.watch(listening);
  }

  @Override
  public void cleanUp() {
    changes.dropLostEchoes();
    if (near != null) {
      near.dropOld();
    }
    whileConnected(
        () -> {
          touches.catchUp();
          reclaimer.sweep(this::due);
          leases.dropSpent();
          sizeLimit.enforce(entries.map(), this::dropCopy);
        });
  }

  @Override
  public void close() {
    observer = null;
    Future<?> beating = heartbeat;
    if (beating != null) {
      beating.cancel(false);
    }
    leases.close();
    entries.map().close();
  }

  /** Housekeeping in an outage would only fill the log. */
  private void whileConnected(Runnable task) {
    try {
      if (observer != null && clock.connection().isUp()) {
        task.run();
      }
    } catch (RuntimeException e) {
      if (observer != null && clock.connection().isUp()) {
        throw e;
      }
    }
  }

  private void set(KeyLock lock, StoredEntry entry) {
    try {
      lock.set(entry);
    } finally {
      afterSet(lock.key(), entry);
    }
  }

  /** Follows a write, even a failed one, which may have been applied. */
  private void afterSet(Key key, StoredEntry entry) {
    dropCopy(key);
    reclaimer.follow(key, entry.keptUntil());
    sizeLimit.noteWrite();
  }

  private void dropCopy(Key key) {
    if (near != null) {
      near.drop(key);
    }
  }

  private void due(Key key) {
    StoreObserver<K> target = observer;
    if (target != null) {
      decode(key).ifPresent(target::due);
    }
  }

  private void changedElsewhere(Key key, @Nullable Entry before, @Nullable Entry after, long at) {
    dropCopy(key); // So that a listener that reads the key sees what it was told.
    StoreObserver<K> target = observer;
    if (target != null) {
      decode(key).ifPresent(decoded -> target.changedElsewhere(decoded, before, after, at));
    }
  }

  private Optional<K> decode(Key key) {
    try {
      return Optional.of(keys.read(key));
    } catch (IOException e) {
      entries.reportUnreadable(e);
      return Optional.empty();
    }
  }

  private final class LockedSlot implements Slot {
    private final KeyLock lock;
    private boolean closed;

    LockedSlot(KeyLock lock) {
      this.lock = lock;
    }

    @Override
    public @Nullable Entry entry() {
      return lock.entry();
    }

    @Override
    public void write(@Nullable Entry next, long now) {
      if (next == null) {
        leases.beforeRemoval(lock.key());
        erase(now);
      } else {
        set(lock, entries.stamp(next, now));
        leases.afterWrite(lock.key(), sizeLimit.isSet());
      }
    }

    @Override
    public void reclaim(long now) {
      leases.beforeReclaim(lock.key(), StoredEntry.tokenOf(lock.entry()));
      erase(now);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        try {
          touches.catchUp(lock.key());
        } catch (CacheException expected) {
          // The caller's own work stands, and the next tick tries again.
        } finally {
          locks.unlock(lock);
        }
      }
    }

    private void erase(long now) {
      StoredEntry old = lock.entry();
      if (old != null) {
        changes.removingHere(old);
      }
      try {
        lock.erase(old != null && now >= old.expiresAt());
      } finally {
        dropCopy(lock.key());
      }
    }
  }
}

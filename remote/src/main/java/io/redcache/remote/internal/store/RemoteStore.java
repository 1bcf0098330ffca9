package io.redcache.remote.internal.store;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Packer;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreObserver;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import io.redcache.internal.time.Background;
import io.redcache.remote.internal.codec.Codecs;
import io.redcache.remote.internal.codec.KeyPacker;
import io.redcache.remote.internal.codec.ValuePacker;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.CacheSpec;
import io.redcache.remote.internal.server.Maps;
import io.redcache.remote.internal.server.Server;
import io.redcache.remote.internal.server.ServerCache;
import io.redcache.remote.internal.server.StoreClock;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Spliterators;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** One node's view of a cache on a shared server. It packs keys, and hands each step to a part. */
final class RemoteStore<K, V> implements Store<K, V> {
  /** What the stores of one manager share. */
  record Shared(Server server, Codecs codecs, Background background, Executor asyncSteps) {}

  private final Shared shared;
  private final String cacheName;
  private final StoreClock clock;
  private final KeyPacker<K> keys;
  private final ValuePacker<V> values;
  private final ServerCache server;
  private final Envelopes envelopes;
  private final DueEntries dueEntries;
  private final Changes changes;
  private final Touches touches;
  private final SharedReads reads;
  private final Leases leases;
  private final SharedWrites writes;
  private volatile @Nullable StoreObserver<K> observer;
  private volatile @Nullable Future<?> heartbeat;

  RemoteStore(
      Shared shared,
      CacheSpec spec,
      RedCacheConfiguration<K, V> configuration,
      @Nullable NearCache near) {
    this.shared = shared;
    cacheName = spec.cacheName();
    clock = spec.clock();
    keys = shared.codecs().keys(cacheName, configuration.getKeyType());
    values = shared.codecs().values(cacheName, configuration.getValueType());
    server = shared.server().open(spec);
    envelopes = new Envelopes(cacheName, values, spec.statistics());
    dueEntries = new DueEntries(server, envelopes, clock);
    changes = new Changes(envelopes, dueEntries, near, new Reports());
    touches = new Touches(server, clock, changes::storedHere);
    reads = new SharedReads(server, envelopes, touches, near);
    leases = new Leases(server, reads, clock, shared.background());
    writes = new SharedWrites(server, envelopes, touches, leases, changes);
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
  public Executor asyncSteps() {
    return shared.asyncSteps();
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public boolean prefersLocks() {
    return server.prefersLocks();
  }

  @Override
  public TagLog tagLog() {
    return server.tagLog();
  }

  @Override
  public @Nullable Object getFresh(K key) {
    Entry copy = reads.hasNearCache() ? reads.copy(keys.pack(key)) : null;
    return copy == null || copy.tags() != null ? null : copy.value();
  }

  @Override
  public @Nullable Entry get(K key) {
    return reads.get(keys.pack(key));
  }

  @Override
  public Map<K, Entry> getAll(Collection<? extends K> wanted) {
    Map<K, Key> packed = packAll(wanted, keys::pack);
    return Maps.transform(packed, reads.getAll(new HashSet<>(packed.values()))::get);
  }

  @Override
  public @Nullable Entry peek(K key) {
    return reads.peek(keys.pack(key));
  }

  @Override
  public Map<K, Entry> peekAll(Collection<? extends K> wanted) {
    Map<K, Key> packed = packAll(wanted, keys::pack);
    return Maps.transform(packed, reads.peekAll(new HashSet<>(packed.values()))::get);
  }

  @Override
  public void touch(K key, Entry seen, Entry touched) {
    if (seen instanceof StoredEntry stored) {
      touches.touch(keys.pack(key), stored, touched);
    }
  }

  @Override
  public Iterator<K> keyIterator() {
    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(server.keys(), 0), false)
        .map(this::decode)
        .flatMap(Optional::stream)
        .iterator();
  }

  @Override
  public long size() {
    return server.size();
  }

  @Override
  public KeyState elect(K key, LeaseRequest request) {
    Key packed = keys.pack(key);
    return Maps.answer(leases.elect(Map.of(packed, request)), packed);
  }

  @Override
  public Map<K, KeyState> electAll(Map<K, LeaseRequest> requests) {
    Map<K, Key> packed = packAll(requests.keySet(), keys::pack);
    return Maps.transform(packed, leases.elect(byPackedKey(requests, packed))::get);
  }

  @Override
  public @Nullable Lease lease(K key, @Nullable Entry seen) {
    return leases.find(keys.pack(key), seen);
  }

  @Override
  public @Nullable Lease recentLease(K key, @Nullable Entry seen) {
    return leases.findRecent(keys.pack(key), seen);
  }

  @Override
  public @Nullable Lease knownLease(K key, @Nullable Entry seen) {
    return seen == null ? null : leases.findKnown(keys.pack(key), seen);
  }

  @Override
  public boolean replaceLease(
      K key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next) {
    return leases.replace(keys.pack(key), seen, expected, next);
  }

  @Override
  public void replaceLeases(Map<K, LeaseRequest> requests) {
    leases.replaceAll(byPackedKey(requests, packAll(requests.keySet(), keys::pack)));
  }

  @Override
  public CompletableFuture<Void> whenLeaseEnds(K key, @Nullable Entry seen, Lease lease) {
    return leases.whenEnds(keys.pack(key), lease);
  }

  @Override
  public void endLeases() {
    server.endLeases();
    leases.afterAllEnded();
  }

  @Override
  public Written write(K key, Write write) {
    Key packed = keys.packToWrite(key);
    return Maps.answer(writes.writeAll(Map.of(packed, write)), packed);
  }

  @Override
  public Map<K, Written> writeAll(Map<K, Write> asked) {
    Map<K, Key> packed = packAll(asked.keySet(), keys::packToWrite);
    return Maps.transform(packed, writes.writeAll(byPackedKey(asked, packed))::get);
  }

  @Override
  public void clear() {
    try {
      server.clear();
    } finally {
      afterEmptying();
    }
  }

  @Override
  public OptionalLong removeAll(boolean counts) {
    try {
      return server.removeAll(counts, now());
    } finally {
      afterEmptying();
    }
  }

  @Override
  public void removeUnreadableKeys() {
    server
        .keys()
        .forEachRemaining(
            key -> {
              if (decode(key).isEmpty()) {
                try (Slot slot = writes.lock(key)) {
                  slot.write(null, now());
                }
              }
            });
  }

  @Override
  public Slot lock(K key) {
    return writes.lock(keys.packToWrite(key));
  }

  @Override
  public @Nullable Slot tryLock(K key) {
    return writes.tryLock(keys.packToWrite(key));
  }

  @Override
  public Map<K, Slot> lockAll(Collection<? extends K> wanted) {
    Map<K, Key> packed = packAll(wanted, keys::packToWrite);
    Map<K, Slot> slots = new LinkedHashMap<>();
    try {
      packed.entrySet().stream()
          .sorted(Map.Entry.comparingByValue())
          .forEach(key -> slots.put(key.getKey(), writes.lock(key.getValue())));
      return slots;
    } catch (RuntimeException | Error e) {
      slots.values().forEach(Slot::close);
      throw e;
    }
  }

  @Override
  public boolean isLockedByCurrentThread(K key) {
    return !writes.held().isEmpty() && writes.held().isHeldByCurrentThread(keys.pack(key));
  }

  @Override
  public void start(StoreObserver<K> observer) {
    this.observer = observer;
    changes.watch(server, false);
    // Apart from cleanUp, where a slow listener could hold the heartbeats up.
    heartbeat = shared.background().housekeep(cacheName, () -> whileReachable(leases::beat));
  }

  @Override
  public void watch(boolean listening) {
    changes.watch(server, listening);
  }

  @Override
  public void cleanUp() {
    changes.dropOld();
    whileReachable(
        () -> {
          touches.sendDue();
          dueEntries.sweep(this::due);
          leases.dropSpent();
          server.cleanUp();
        });
  }

  @Override
  public void close() {
    try {
      whileReachable(touches::sendAll);
    } catch (CacheException expected) {
      // Those entries expire a little early.
    }
    observer = null;
    Future<?> beating = heartbeat;
    if (beating != null) {
      beating.cancel(false);
    }
    leases.close();
    server.close();
  }

  private void afterEmptying() {
    changes.invalidatedAll();
    leases.afterAllEnded();
  }

  /** Housekeeping in an outage would only fill the log. */
  private void whileReachable(Runnable task) {
    try {
      if (observer != null && shared.server().isReachable()) {
        task.run();
      }
    } catch (StoreUnreachableException expected) {
      // Callers hear of it from their own calls, and the next tick tries again.
    } catch (RuntimeException e) {
      if (observer != null && shared.server().isReachable()) {
        throw e;
      }
    }
  }

  private Map<K, Key> packAll(Collection<? extends K> wanted, Function<K, Key> packer) {
    Map<K, Key> packed = new HashMap<>();
    wanted.forEach(key -> packed.put(key, packer.apply(key)));
    return packed;
  }

  private <T> Map<Key, T> byPackedKey(Map<K, T> asked, Map<K, Key> packed) {
    Map<Key, T> result = new HashMap<>();
    asked.forEach((key, value) -> result.put(Maps.answer(packed, key), value));
    return result;
  }

  private void due(Key key) {
    StoreObserver<K> target = observer;
    if (target != null) {
      decode(key).ifPresent(target::due);
    }
  }

  private Optional<K> decode(Key key) {
    try {
      return Optional.of(keys.read(key));
    } catch (IOException e) {
      envelopes.reportUnreadable(e);
      return Optional.empty();
    }
  }

  private final class Reports implements Changes.Sink {
    @Override
    public void changedElsewhere(Key key, @Nullable Entry before, @Nullable Entry after, long at) {
      StoreObserver<K> target = observer;
      if (target != null) {
        decode(key).ifPresent(decoded -> target.changedElsewhere(decoded, before, after, at));
      }
    }

    @Override
    public void leaseEnded(Key key) {
      leases.endedElsewhere(key);
    }
  }
}

package io.redcache.remote.internal.outage;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Packer;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A store that hands each step to another, which its subclass chooses. */
abstract class ForwardingStore<K, V> implements Store<K, V> {
  final SharedCache<K, V> cache;

  ForwardingStore(SharedCache<K, V> cache) {
    this.cache = cache;
  }

  /** Takes a step that may need I/O. */
  abstract <T extends @Nullable Object> T call(Function<Store<K, V>, T> step);

  /** The store to ask what needs no I/O, if there is one yet. */
  abstract @Nullable Store<K, V> atHand();

  /** The slot to hand out for one of {@code store}. {@code waited} is false after a mere try. */
  Slot guard(Store<K, V> store, K key, Slot slot, boolean waited) {
    return slot;
  }

  final void run(Consumer<Store<K, V>> step) {
    call(
        store -> {
          step.accept(store);
          return true;
        });
  }

  @Override
  public long now() {
    return cache.clock().nanoTime();
  }

  @Override
  public Packer<K> keys() {
    return cache.keys();
  }

  @Override
  public Packer<V> values() {
    return cache.values();
  }

  @Override
  public Executor asyncSteps() {
    return cache.asyncSteps();
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public boolean prefersLocks() {
    Store<K, V> store = atHand();
    return store != null && store.prefersLocks();
  }

  @Override
  public TagLog tagLog() {
    return new TagLog() {
      @Override
      public Page read(@Nullable Position after) {
        return call(store -> Objects.requireNonNull(store.tagLog()).read(after));
      }

      @Override
      public Page append(Mark mark, @Nullable Position after) {
        return call(store -> Objects.requireNonNull(store.tagLog()).append(mark, after));
      }
    };
  }

  @Override
  public @Nullable Object getFresh(K key) {
    Store<K, V> store = atHand();
    return store == null ? null : store.getFresh(key);
  }

  @Override
  public @Nullable Lease knownLease(K key, @Nullable Entry seen) {
    Store<K, V> store = atHand();
    return store == null ? null : store.knownLease(key, seen);
  }

  @Override
  public boolean isLockedByCurrentThread(K key) {
    Store<K, V> store = atHand();
    return store != null && store.isLockedByCurrentThread(key);
  }

  @Override
  public void cleanUp() {
    if (atHand() != null) {
      run(Store::cleanUp);
    }
  }

  @Override
  public @Nullable Entry get(K key) {
    return call(store -> store.get(key));
  }

  @Override
  public Map<K, Entry> getAll(Collection<? extends K> keys) {
    return call(store -> store.getAll(keys));
  }

  @Override
  public @Nullable Entry peek(K key) {
    return call(store -> store.peek(key));
  }

  @Override
  public Map<K, Entry> peekAll(Collection<? extends K> keys) {
    return call(store -> store.peekAll(keys));
  }

  @Override
  public void touch(K key, Entry seen, Entry touched) {
    run(store -> store.touch(key, seen, touched));
  }

  @Override
  public Iterator<K> keyIterator() {
    return call(store -> store.keyIterator());
  }

  @Override
  public Iterator<K> keysToRemove() {
    return call(store -> store.keysToRemove());
  }

  @Override
  public long size() {
    return call(store -> store.size());
  }

  @Override
  public KeyState elect(K key, LeaseRequest request) {
    return call(store -> store.elect(key, request));
  }

  @Override
  public Map<K, KeyState> electAll(Map<K, LeaseRequest> requests) {
    return call(store -> store.electAll(requests));
  }

  @Override
  public @Nullable Lease lease(K key, @Nullable Entry seen) {
    return call(store -> store.lease(key, seen));
  }

  @Override
  public @Nullable Lease recentLease(K key, @Nullable Entry seen) {
    return call(store -> store.recentLease(key, seen));
  }

  @Override
  public boolean replaceLease(
      K key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next) {
    return call(store -> store.replaceLease(key, seen, expected, next));
  }

  @Override
  public void replaceLeases(Map<K, LeaseRequest> requests) {
    run(store -> store.replaceLeases(requests));
  }

  @Override
  public CompletableFuture<Void> whenLeaseEnds(K key, @Nullable Entry seen, Lease lease) {
    return call(store -> store.whenLeaseEnds(key, seen, lease));
  }

  @Override
  public void endLeases() {
    run(store -> store.endLeases());
  }

  @Override
  public Written write(K key, Write write) {
    return call(store -> store.write(key, write));
  }

  @Override
  public Map<K, Written> writeAll(Map<K, Write> writes) {
    return call(store -> store.writeAll(writes));
  }

  @Override
  public void clear() {
    run(store -> store.clear());
  }

  @Override
  public OptionalLong removeAll(boolean counts) {
    return call(store -> store.removeAll(counts));
  }

  @Override
  public void removeUnreadableKeys() {
    run(store -> store.removeUnreadableKeys());
  }

  @Override
  public Slot lock(K key) {
    return call(store -> guard(store, key, store.lock(key), true));
  }

  @Override
  public @Nullable Slot tryLock(K key) {
    return call(
        store -> {
          Slot slot = store.tryLock(key);
          return slot == null ? null : guard(store, key, slot, false);
        });
  }

  @Override
  public Map<K, Slot> lockAll(Collection<? extends K> keys) {
    return call(
        store -> {
          Map<K, Slot> slots = new LinkedHashMap<>(store.lockAll(keys));
          slots.replaceAll((key, slot) -> guard(store, key, slot, true));
          return slots;
        });
  }
}

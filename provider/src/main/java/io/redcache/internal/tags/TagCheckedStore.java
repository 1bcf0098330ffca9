package io.redcache.internal.tags;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.store.Condition;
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
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * A store whose entries come out as their tags' marks have left them. Only {@link #get} and {@link
 * #getAll} trust a recent copy of a shared log. An entry without tags costs one test.
 */
public final class TagCheckedStore<K, V> implements Store<K, V> {
  private final Store<K, V> store;
  private final Marks marks;

  public TagCheckedStore(Store<K, V> store, Marks marks) {
    this.store = store;
    this.marks = marks;
  }

  @Override
  public long now() {
    return store.now();
  }

  @Override
  public Packer<K> keys() {
    return store.keys();
  }

  @Override
  public Packer<V> values() {
    return store.values();
  }

  @Override
  public Executor asyncSteps() {
    return store.asyncSteps();
  }

  @Override
  public Store<K, V> atomic() {
    return new TagCheckedStore<>(store.atomic(), marks);
  }

  @Override
  public boolean isShared() {
    return store.isShared();
  }

  @Override
  public boolean prefersLocks() {
    return store.prefersLocks();
  }

  @Override
  public @Nullable Object getFresh(K key) {
    return store.getFresh(key);
  }

  @Override
  public @Nullable Entry get(K key) {
    return recently(store.get(key));
  }

  @Override
  public Map<K, Entry> getAll(Collection<? extends K> keys) {
    return judged(store.getAll(keys), false);
  }

  @Override
  public @Nullable Entry peek(K key) {
    return exactly(store.peek(key));
  }

  @Override
  public Map<K, Entry> peekAll(Collection<? extends K> keys) {
    return judged(store.peekAll(keys), true);
  }

  @Override
  public void touch(K key, Entry seen, Entry touched) {
    store.touch(key, seen.stored(), touched);
  }

  @Override
  public Iterator<K> keyIterator() {
    return store.keyIterator();
  }

  @Override
  public Iterator<K> keysToRemove() {
    return store.keysToRemove();
  }

  @Override
  public long size() {
    return store.size();
  }

  @Override
  public KeyState elect(K key, LeaseRequest request) {
    return judged(store.elect(key, stored(request)));
  }

  @Override
  public Map<K, KeyState> electAll(Map<K, LeaseRequest> requests) {
    return each(store.electAll(each(requests, TagCheckedStore::stored)), this::judged);
  }

  @Override
  public @Nullable Lease lease(K key, @Nullable Entry seen) {
    return store.lease(key, stored(seen));
  }

  @Override
  public @Nullable Lease recentLease(K key, @Nullable Entry seen) {
    return store.recentLease(key, stored(seen));
  }

  @Override
  public @Nullable Lease knownLease(K key, @Nullable Entry seen) {
    return store.knownLease(key, stored(seen));
  }

  @Override
  public boolean replaceLease(
      K key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next) {
    return store.replaceLease(key, stored(seen), expected, next);
  }

  @Override
  public void replaceLeases(Map<K, LeaseRequest> requests) {
    store.replaceLeases(each(requests, TagCheckedStore::stored));
  }

  @Override
  public CompletableFuture<Void> whenLeaseEnds(K key, @Nullable Entry seen, Lease lease) {
    return store.whenLeaseEnds(key, stored(seen), lease);
  }

  @Override
  public void endLeases() {
    store.endLeases();
  }

  @Override
  public Written write(K key, Write write) {
    return judged(store.write(key, stored(write)));
  }

  @Override
  public Map<K, Written> writeAll(Map<K, Write> writes) {
    return each(store.writeAll(each(writes, TagCheckedStore::stored)), this::judged);
  }

  @Override
  public void clear() {
    store.clear();
  }

  @Override
  public OptionalLong removeAll(boolean counts) {
    return store.removeAll(counts);
  }

  @Override
  public void removeUnreadableKeys() {
    store.removeUnreadableKeys();
  }

  @Override
  public Slot lock(K key) {
    return new CheckedSlot(store.lock(key));
  }

  @Override
  public @Nullable Slot tryLock(K key) {
    Slot slot = store.tryLock(key);
    return slot == null ? null : new CheckedSlot(slot);
  }

  @Override
  public Map<K, Slot> lockAll(Collection<? extends K> keys) {
    return each(store.lockAll(keys), CheckedSlot::new);
  }

  @Override
  public boolean isLockedByCurrentThread(K key) {
    return store.isLockedByCurrentThread(key);
  }

  @Override
  public void start(StoreObserver<K> observer) {
    store.start(
        new StoreObserver<>() {
          @Override
          public void due(K key) {
            observer.due(key);
          }

          @Override
          public void changedElsewhere(
              K key, @Nullable Entry before, @Nullable Entry after, long at) {
            observer.changedElsewhere(key, exactly(before), after, at);
          }
        });
  }

  @Override
  public void resize(RedCacheConfiguration<K, V> next) {
    store.resize(next);
  }

  @Override
  public void watch(boolean listening) {
    store.watch(listening);
  }

  @Override
  public Alarm alarm() {
    return store.alarm();
  }

  @Override
  public void cleanUp() {
    store.cleanUp();
  }

  @Override
  public void close() {
    store.close();
  }

  private @Nullable Entry recently(@Nullable Entry entry) {
    return entry == null ? null : marks.judge(entry);
  }

  private @Nullable Entry exactly(@Nullable Entry entry) {
    if (entry == null || entry.tags() == null) {
      return entry;
    }
    marks.catchUp(store.tagLog());
    return marks.judge(entry);
  }

  private Map<K, Entry> judged(Map<K, Entry> entries, boolean exactly) {
    if (entries.values().stream().allMatch(entry -> entry.tags() == null)) {
      return entries;
    }
    if (exactly) {
      marks.catchUp();
    }
    return each(entries, marks::judge);
  }

  /** Must not fail once a lease is granted, since nobody would know to give that up. */
  private KeyState judged(KeyState state) {
    Entry entry = state.entry();
    if (entry == null || entry.tags() == null) {
      return state;
    }
    try {
      return new KeyState(marks.judge(entry), state.lease());
    } catch (CacheException logUnreachable) {
      return new KeyState(Marked.removed(entry), state.lease());
    }
  }

  private Written judged(Written written) {
    return written.found() == null ? written : Written.refused(exactly(written.found()));
  }

  private static @Nullable Entry stored(@Nullable Entry entry) {
    return entry == null ? null : entry.stored();
  }

  private static LeaseRequest stored(LeaseRequest request) {
    return request.seen() instanceof Marked seen
        ? new LeaseRequest(seen.stored(), request.previous(), request.lease(), request.at())
        : request;
  }

  private static Write stored(Write write) {
    Condition condition;
    if (write.condition() instanceof Condition.Unchanged on && on.seen() instanceof Marked seen) {
      condition = new Condition.Unchanged(seen.stored());
    } else if (write.condition() instanceof Condition.Leased on
        && on.seen() instanceof Marked seen) {
      condition = new Condition.Leased(on.lease(), seen.stored());
    } else {
      return write;
    }
    return new Write(condition, write.next(), write.keepsLifetime(), write.now());
  }

  private static <K, A, B> Map<K, B> each(Map<K, A> all, Function<A, B> convert) {
    Map<K, B> converted = new LinkedHashMap<>();
    all.forEach((key, one) -> converted.put(key, convert.apply(one)));
    return converted;
  }

  private final class CheckedSlot implements Slot {
    private final Slot slot;
    private boolean caughtUp;

    CheckedSlot(Slot slot) {
      this.slot = slot;
    }

    @Override
    public @Nullable Entry entry() {
      Entry entry = caughtUp ? recently(slot.entry()) : exactly(slot.entry());
      caughtUp = true;
      return entry;
    }

    @Override
    public void write(@Nullable Entry next, long now) {
      slot.write(next, now);
    }

    @Override
    public void update(Entry next, long now) {
      slot.update(next, now);
    }

    @Override
    public void reclaim(long now) {
      slot.reclaim(now);
    }

    @Override
    public void close() {
      slot.close();
    }
  }
}

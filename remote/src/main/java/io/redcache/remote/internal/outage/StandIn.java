package io.redcache.remote.internal.outage;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.local.LocalStoreFactory;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.store.StoreObserver;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.server.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One cache's store for the length of one outage: a bounded local store whose entries end soon, and
 * which adds each change to the {@link OwedRemovals} before it makes it. Its entries have the
 * shared store's clock and packed values, so the layers above see no difference.
 */
final class StandIn<K, V> extends ForwardingStore<K, V> {
  static final int MOST_ENTRIES = 10_000;
  static final long LONGEST_LIFETIME = 3 * Nanos.SECOND;
  static final long LONGEST_PAST_EXPIRY = 2 * Nanos.SECOND;

  private final OwedRemovals<K> owed = new OwedRemovals<>();
  private final TagLog tagLog = new StandInTagLog(owed);

  /** Keeps the key objects that it is given, so it is given only copies to keep. */
  private final Store<K, V> local;

  StandIn(SharedCache<K, V> cache, StoreFactory.Context context) {
    super(cache);
    RedCacheConfiguration<K, V> configuration =
        new RedCacheConfiguration<K, V>()
            .setStoreByValue(false)
            .setMaximumSize(
                Math.min(MOST_ENTRIES, cache.configuration().getMaximumSize().orElse(MOST_ENTRIES)))
            .setTimeSource(cache.clock());
    local = new LocalStoreFactory(context).create(cache.name(), configuration, new Statistics());
  }

  OwedRemovals<K> owed() {
    return owed;
  }

  @Override
  <T extends @Nullable Object> T call(Function<Store<K, V>, T> step) {
    return step.apply(local);
  }

  @Override
  Store<K, V> atHand() {
    return local;
  }

  /** Under a lock a load could not be told from a put, and its key would be owed too. */
  @Override
  public boolean prefersLocks() {
    return false;
  }

  @Override
  public TagLog tagLog() {
    return tagLog;
  }

  /** A read may shorten a life here, but not prolong it. */
  @Override
  public void touch(K key, Entry seen, Entry touched) {
    if (touched.keptUntil() < seen.keptUntil()) {
      local.touch(key, seen, touched);
    }
  }

  @Override
  public Iterator<K> keyIterator() {
    List<K> copies = new ArrayList<>();
    local.keyIterator().forEachRemaining(key -> copies.add(own(key)));
    return copies.iterator();
  }

  @Override
  public KeyState elect(K key, LeaseRequest request) {
    return local.elect(own(key), request);
  }

  @Override
  public Map<K, KeyState> electAll(Map<K, LeaseRequest> requests) {
    return each(requests, this::elect);
  }

  @Override
  public boolean replaceLease(
      K key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next) {
    return local.replaceLease(own(key), seen, expected, next);
  }

  @Override
  public void replaceLeases(Map<K, LeaseRequest> requests) {
    requests.forEach((key, next) -> replaceLease(key, next.seen(), next.previous(), next.lease()));
  }

  /** Even a refused put counts, since its caller may have changed what the shared entry is of. */
  @Override
  public Written write(K key, Write write) {
    K own = own(key);
    if (!(write.condition() instanceof Condition.Leased leased
        && leased.lease().holder() == Lease.Holder.LOAD)) {
      owed.add(own);
    }
    return local.write(
        own,
        new Write(write.condition(), shortLived(write.next()), write.keepsLifetime(), write.now()));
  }

  @Override
  public Map<K, Written> writeAll(Map<K, Write> writes) {
    return each(writes, this::write);
  }

  @Override
  public Iterator<K> keysToRemove() {
    owed.addEverything();
    return keyIterator();
  }

  @Override
  public void clear() {
    owed.addEverything();
    local.clear();
  }

  @Override
  public OptionalLong removeAll(boolean counts) {
    return OptionalLong.empty();
  }

  @Override
  public Slot lock(K key) {
    K own = own(key);
    return new StandInSlot(own, local.lock(own), true);
  }

  @Override
  public @Nullable Slot tryLock(K key) {
    K own = own(key);
    Slot slot = local.tryLock(own);
    return slot == null ? null : new StandInSlot(own, slot, false);
  }

  @Override
  public Map<K, Slot> lockAll(Collection<? extends K> keys) {
    Map<K, K> originals = new HashMap<>(); // A copy of an array is not equal to it.
    keys.forEach(key -> originals.put(own(key), key));

    Map<K, Slot> slots = new HashMap<>();
    local
        .lockAll(originals.keySet())
        .forEach(
            (own, slot) ->
                slots.put(Maps.answer(originals, own), new StandInSlot(own, slot, true)));
    return slots;
  }

  /** Reclaims its entries itself: that one of them has ended is no news to a listener. */
  @Override
  public void start(StoreObserver<K> unused) {
    local.start(
        new StoreObserver<>() {
          @Override
          public void due(K key) {
            try (Slot slot = local.tryLock(key)) {
              Entry entry = slot == null ? null : slot.entry();
              if (slot != null && entry != null && entry.keptUntil() <= now()) {
                slot.reclaim(now());
              }
            }
          }

          @Override
          public void changedElsewhere(
              K key, @Nullable Entry before, @Nullable Entry after, long at) {}
        });
  }

  @Override
  public void close() {
    local.close();
  }

  private K own(K key) {
    return keys().copy(key);
  }

  /** Keeps the window's share of the lifetime, so that one caller still refreshes in time. */
  private @Nullable Entry shortLived(@Nullable Entry entry) {
    if (entry == null) {
      return null;
    }
    Lifetime full = entry.lifetime();
    long length = Math.min(full.length(), LONGEST_LIFETIME);
    double share = length == full.length() ? 1 : (double) length / full.length();
    long stale = Math.min(full.stale(), LONGEST_PAST_EXPIRY);
    Lifetime brief =
        new Lifetime(
            length,
            (long) (full.window() * share),
            stale,
            Math.min(full.reserve(), LONGEST_PAST_EXPIRY - stale),
            full.scale(),
            full.missedEarly(),
            full.widened());
    long expiresAt = Math.min(entry.expiresAt(), now() + length);
    return entry.withTimes(expiresAt - length, brief, entry.loadNanos());
  }

  private static <K, A, R> Map<K, R> each(Map<K, A> arguments, BiFunction<K, A, R> step) {
    Map<K, R> results = new HashMap<>();
    arguments.forEach((key, argument) -> results.put(key, step.apply(key, argument)));
    return results;
  }

  private final class StandInSlot implements Slot {
    private final K key;
    private final Slot slot;
    private final boolean mayCallWriter;

    StandInSlot(K key, Slot slot, boolean mayCallWriter) {
      this.mayCallWriter = mayCallWriter;
      this.key = key;
      this.slot = slot;
    }

    @Override
    public @Nullable Entry entry() {
      return slot.entry();
    }

    @Override
    public void write(@Nullable Entry next, long now) {
      owed.add(key);
      slot.write(shortLived(next), now);
    }

    @Override
    public void reclaim(long now) {
      Entry entry = slot.entry();
      if (entry == null || now < entry.keptUntil()) { // Not an expiry, but a dropped put.
        owed.add(key);
      }
      slot.reclaim(now);
    }

    /** A dropped put changes nothing here, and its removal must come after its writer. */
    @Override
    public void close() {
      try (slot) {
        if (mayCallWriter) {
          owed.add(key);
        }
      }
    }
  }
}

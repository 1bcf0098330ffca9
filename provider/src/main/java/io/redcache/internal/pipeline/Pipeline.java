package io.redcache.internal.pipeline;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.event.Change;
import io.redcache.internal.event.Listeners;
import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.expiry.Lifetimes;
import io.redcache.internal.expiry.Write;
import io.redcache.internal.expiry.Write.Effect;
import io.redcache.internal.pipeline.Edit.Action;
import io.redcache.internal.refresh.Bid;
import io.redcache.internal.refresh.Refreshing;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one path by which an entry changes. Under the key's lock, in this order: the operation
 * describes its {@link Edit}, the writer is called, the lifetime is decided, the store changes, the
 * statistics are counted, and the listeners hear. A failure before the store changes leaves the
 * cache as it was.
 */
public final class Pipeline<K, V> {
  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Statistics statistics;
  private final Refreshing<K> refreshing;
  private final Lifetimes<K, V> lifetimes;
  private final WriteThrough<K, V> writer;
  private final Listeners<K, V> listeners;
  private final boolean putsIgnoreOldEntry;

  public Pipeline(
      CacheContext<K, V> context,
      Refreshing<K> refreshing,
      WriteThrough<K, V> writer,
      Listeners<K, V> listeners) {
    this.context = context;
    this.refreshing = refreshing;
    this.writer = writer;
    this.listeners = listeners;
    store = context.store();
    statistics = context.statistics();
    lifetimes = new Lifetimes<>(context, refreshing.expiry());
    putsIgnoreOldEntry = lifetimes.ignoresOldEntry() && !writer.isEnabled();
  }

  /**
   * Stores the result of a load in its locked key, unless a write or removal has ended its lease.
   *
   * @param value null if the loader found none
   * @param renews whether to start a new lifetime even if no read has missed early
   */
  public void storeLoaded(
      Slot slot, K key, Bid bid, @Nullable V value, @Nullable Object packed, boolean renews) {
    Lease lease = store.lease(key, slot.entry());
    if (lease != null && lease.id() == bid.lease().id()) {
      Edit<K, V> edit = begin(key, slot);
      edit.store(Action.LOAD, value, packed);
      edit.attempt = new Attempt(bid.seen(), bid.at());
      edit.renews = renews || lease.renews();
      commit(slot, edit);
    }
  }

  <R extends @Nullable Object> R apply(K key, Function<Edit<K, V>, R> operation) {
    try (Slot slot = store.lock(key)) {
      Edit<K, V> edit = begin(key, slot);
      R result = operation.apply(edit);
      writer.write(edit);
      commit(slot, edit);
      return result;
    }
  }

  void put(K key, V value, Object packed) {
    // A refresher's put needs the old entry, for its load time.
    if (putsIgnoreOldEntry && listeners.isEmpty() && !refreshing.misses().awaitsPut(key)) {
      overwrite(key, packed);
      return;
    }
    try (Slot slot = store.lock(key)) {
      Edit<K, V> edit = begin(key, slot);
      edit.store(Action.PUT, value, packed);
      writer.write(edit);
      commit(slot, edit);
    }
  }

  Edit<K, V> begin(K key, Slot slot) {
    return new Edit<>(context, key, slot.entry(), store.now());
  }

  /** Everything that follows the writer. */
  void commit(Slot slot, Edit<K, V> edit) {
    if (edit.action == Action.NONE || edit.action == Action.ACCESS) {
      refreshing.misses().cancelRecheck(edit.key);
      if (edit.action == Action.ACCESS && edit.live != null) {
        refreshing.expiry().access(edit.key, edit.live, edit.now);
      }
      return;
    }
    Entry before = slot.entry();
    Attempt answered = refreshing.misses().answer(edit.key, before);
    long now = edit.tookTime ? store.now() : edit.now;
    Entry after = entryFor(edit, answered, now);
    boolean bornExpired = after != null && after.lifetime().length() == 0;
    if (bornExpired && (before == null || !before.isLive(edit.now))) {
      after = null;
    }

    slot.write(after, edit.now);
    Entry expired = bornExpired ? after : null;
    if (expired != null) {
      slot.reclaim(now);
    }
    refreshing.elections().written(edit.key);

    count(edit.action, before, after, edit.now);
    if (!listeners.isEmpty()) {
      List<Change> changes = Change.between(before, after, edit.now);
      changes.addAll(Change.between(expired, null, now));
      listeners.fire(edit.key, changes);
    }
  }

  /** A put with nothing to decide and nobody to tell. In a cluster it saves a lock and a read. */
  private void overwrite(K key, Object packed) {
    Entry before = store.overwrite(key, packed, lifetimes);
    refreshing.elections().written(key);
    if (statistics.isEnabled()) {
      statistics.add(
          Counter.EXPIRATIONS, before != null && hasExpired(before, store.now()) ? 1 : 0);
      statistics.count(Counter.PUTS);
    }
  }

  private void count(Action action, @Nullable Entry before, @Nullable Entry after, long now) {
    if (statistics.isEnabled()) {
      boolean wasLive = before != null && before.isLive(now);
      boolean hadExpired = before != null && hasExpired(before, now);
      boolean bornExpired = after != null && after.lifetime().length() == 0;
      statistics.add(Counter.EXPIRATIONS, hadExpired || bornExpired ? 1 : 0);
      statistics.add(Counter.PUTS, after != null && action != Action.LOAD ? 1 : 0);
      statistics.add(Counter.REMOVALS, wasLive && action == Action.REMOVE ? 1 : 0);
    }
  }

  /** A cached absence is never live, but its end is no expiration. */
  private static boolean hasExpired(Entry entry, long now) {
    return entry.value() != null && !entry.isLive(now);
  }

  private @Nullable Entry entryFor(Edit<K, V> edit, @Nullable Attempt answered, long now) {
    Object packed = edit.packed;
    if (packed == null) {
      return edit.action == Action.LOAD ? lifetimes.absence(now) : null;
    }
    Attempt attempt = edit.action == Action.PUT ? answered : edit.attempt;
    return lifetimes.entry(
        new Write<>(edit.key, edit.newValue(), packed, edit.live, effect(edit), attempt), now);
  }

  private Effect effect(Edit<K, V> edit) {
    if (edit.renews) {
      return Effect.RENEW;
    }
    if (edit.live == null
        || !refreshing.elections().hasMissedEarly(edit.key, edit.live, edit.now)) {
      return Effect.UPDATE;
    }
    return edit.action == Action.SET ? Effect.UPDATE_BEFORE_RENEWAL : Effect.RENEW;
  }
}

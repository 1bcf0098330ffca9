package io.redcache.internal.pipeline;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.event.Change;
import io.redcache.internal.event.Listeners;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.StoreObserver;
import javax.cache.event.CacheEntryListenerException;
import org.jspecify.annotations.Nullable;

/** Handles the changes that no caller asked for: expiry, and writes on other nodes. */
public final class Reclaimer<K, V> implements StoreObserver<K> {
  private final CacheContext<K, V> context;
  private final Listeners<K, V> listeners;

  public Reclaimer(CacheContext<K, V> context, Listeners<K, V> listeners) {
    this.context = context;
    this.listeners = listeners;
  }

  /** A read found a dead entry. Reclaiming it now serves only to tell listeners promptly. */
  public void noticed(K key) {
    if (listeners.awaitExpiry()) {
      due(key);
    }
  }

  @Override
  public void due(K key) {
    try (Slot slot = context.store().tryLock(key)) {
      Entry entry = slot == null ? null : slot.entry();
      long now = context.store().now();
      if (slot != null && entry != null && entry.keptUntil() <= now) {
        slot.reclaim(now);
        context.statistics().add(Counter.EXPIRATIONS, entry.value() == null ? 0 : 1);
        announce(key, entry, null, now);
      }
    }
  }

  @Override
  public void changedElsewhere(K key, @Nullable Entry before, @Nullable Entry after, long at) {
    announce(key, before, after, at);
  }

  private void announce(K key, @Nullable Entry before, @Nullable Entry after, long at) {
    try {
      if (!listeners.isEmpty()) {
        listeners.fire(key, Change.between(before, after, at));
      }
    } catch (CacheEntryListenerException e) {
      context.warn("a listener failed on a change that no caller made", e);
    }
  }
}

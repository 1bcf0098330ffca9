package io.redcache.internal.pipeline;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.event.Change;
import io.redcache.internal.event.Listeners;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.StoreObserver;
import java.util.Iterator;
import java.util.concurrent.locks.ReentrantLock;
import javax.cache.event.CacheEntryListenerException;
import org.jspecify.annotations.Nullable;

/** Handles the changes that no caller asked for: expiry, and writes on other nodes. */
public final class Reclaimer<K, V> implements StoreObserver<K> {
  private static final int KEYS_PER_TICK = 16_384;

  private final CacheContext<K, V> context;
  private final Listeners<K, V> listeners;
  private final ReentrantLock searching = new ReentrantLock();
  private volatile boolean searchAgain;
  private volatile @Nullable Iterator<K> search;

  public Reclaimer(CacheContext<K, V> context, Listeners<K, V> listeners) {
    this.context = context;
    this.listeners = listeners;
  }

  /** Hears of a removal or expiry by tag, whose entries a local store is then searched for. */
  public void marked() {
    searchAgain = !context.store().isShared();
    context.alarm().ring();
  }

  /** Frees the memory of some of the entries that were removed by tag. Called by housekeeping. */
  public void searchOn() {
    if ((!searchAgain && search == null) || !searching.tryLock()) {
      return;
    }
    try {
      Iterator<K> keys = search;
      if (keys == null) {
        searchAgain = false;
        keys = context.store().keyIterator();
      }
      for (int i = 0; i < KEYS_PER_TICK && keys.hasNext(); i++) {
        K key = keys.next();
        Entry entry = context.store().peek(key);
        if (entry != null && entry.tags() != null && entry.keptUntil() <= context.store().now()) {
          due(key);
        }
      }
      search = keys.hasNext() ? keys : null;
      context.alarm().ring();
    } finally {
      searching.unlock();
    }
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

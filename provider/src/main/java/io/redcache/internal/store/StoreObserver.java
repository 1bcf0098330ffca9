package io.redcache.internal.store;

import org.jspecify.annotations.Nullable;

/** What a store reports to its cache. Keys are the store's own, so they must not reach users. */
public interface StoreObserver<K> {
  /**
   * An entry has passed {@link Entry#keptUntil}. The observer reclaims it if it can lock it at
   * once, so the store reports it again later if it is still there.
   */
  void due(K key);

  /**
   * Another node wrote, removed or reclaimed an entry. Changes to one key come in order.
   *
   * @param at the instant that the other node gave to its {@link Slot}
   */
  void changedElsewhere(K key, @Nullable Entry before, @Nullable Entry after, long at);
}

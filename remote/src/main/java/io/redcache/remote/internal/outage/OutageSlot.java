package io.redcache.remote.internal.outage;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import org.jspecify.annotations.Nullable;

/**
 * A locked key whose store may be replaced while it is held. By then a writer may have run, so a
 * change that misses its store is not an error: the key is removed from whichever store is current.
 */
class OutageSlot<K> implements Slot {
  private final OutageStore<K, ?> owner;
  private final Store<K, ?> store;
  private final K key;
  private final Slot slot;
  private final boolean mayCallWriter;
  private boolean mustRemove;

  /**
   * A holder that may call a writer counts as changing the key, since a dropped put stores nothing.
   */
  OutageSlot(OutageStore<K, ?> owner, Store<K, ?> store, K key, Slot slot, boolean mayCallWriter) {
    this.mayCallWriter = mayCallWriter;
    this.owner = owner;
    this.store = store;
    this.key = key;
    this.slot = slot;
  }

  @Override
  public @Nullable Entry entry() {
    try {
      return slot.entry();
    } catch (RuntimeException e) {
      owner.survive(store, e);
      missed();
      return null;
    }
  }

  @Override
  public void write(@Nullable Entry next, long now) {
    change(() -> slot.write(next, now));
  }

  @Override
  public void update(Entry next, long now) {
    change(() -> slot.update(next, now));
  }

  @Override
  public void reclaim(long now) {
    change(() -> slot.reclaim(now));
  }

  @Override
  public void close() {
    try {
      slot.close();
    } catch (RuntimeException e) {
      owner.survive(store, e);
    }
    // Only now, because the server may not tell our old lock from another caller's.
    if (mustRemove || (mayCallWriter && !owner.uses(store))) {
      try (Slot current = owner.lock(key)) {
        current.write(null, owner.now());
      }
    }
  }

  /** Follows a change that may not have reached the store in use. */
  void missed() {
    mustRemove = true;
  }

  private void change(Runnable step) {
    try {
      if (owner.uses(store)) {
        step.run();
      }
    } catch (RuntimeException e) {
      owner.survive(store, e);
    }
    if (!owner.uses(store)) {
      missed();
    }
  }
}

package io.redcache.remote.internal.outage;

import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The shared store alone, for operations that promise atomicity. In an outage it throws at once.
 */
final class AtomicView<K, V> extends OutageView<K, V> {
  private final Outages outages;

  AtomicView(OutageStore<K, V> owner, Outages outages) {
    super(owner);
    this.outages = outages;
  }

  @Override
  <T extends @Nullable Object> T call(Function<Store<K, V>, T> step) {
    Store<K, V> shared = atHand();
    if (shared == null) {
      throw refusal();
    }
    try {
      return step.apply(shared);
    } catch (StoreUnreachableException e) {
      owner.survive(shared, e);
      throw e;
    }
  }

  @Override
  @Nullable Store<K, V> atHand() {
    Store<K, V> store = owner.atHand();
    return store instanceof StandIn ? null : store;
  }

  @Override
  Slot guard(Store<K, V> store, K key, Slot slot, boolean waited) {
    return new OutageSlot<>(owner, store, key, slot, false) {
      /** Without a writer the entry may be the only record, such as a counter, and must stay. */
      @Override
      void missed() {
        if (cache.configuration().isWriteThrough()) {
          super.missed();
        }
        throw refusal();
      }
    };
  }

  private StoreUnreachableException refusal() {
    return outages.refusal(
        cache.name(),
        "until it is back, only caches with on-outage=load carry on, and not for operations that promise atomicity");
  }
}

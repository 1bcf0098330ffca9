package io.redcache.remote.internal.outage;

import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreObserver;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The shared store alone, for operations that promise atomicity. In an outage it throws at once.
 */
final class AtomicView<K, V> extends ForwardingStore<K, V> {
  private final OutageStore<K, V> owner;
  private final Outages outages;

  AtomicView(OutageStore<K, V> owner, Outages outages) {
    super(owner.cache);
    this.owner = owner;
    this.outages = outages;
  }

  @Override
  <T extends @Nullable Object> T call(Function<Store<K, V>, T> step) {
    Store<K, V> shared = atHand();
    if (shared == null) {
      throw outages.refusal(
          cache.name(),
          "an operation that promises atomicity, or a write of Hibernate's timestamps, needs it even with on-outage=load");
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
  public void start(StoreObserver<K> observer) {
    owner.start(observer);
  }

  @Override
  public void watch(boolean listening) {
    owner.watch(listening);
  }

  @Override
  public void cleanUp() {
    owner.cleanUp();
  }

  @Override
  public void close() {
    owner.close();
  }
}

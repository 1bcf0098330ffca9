package io.redcache.remote.internal.outage;

import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreObserver;

/** Another way into an {@link OutageStore}, which has that store's lifecycle. */
abstract class OutageView<K, V> extends ForwardingStore<K, V> {
  final OutageStore<K, V> owner;

  OutageView(OutageStore<K, V> owner) {
    super(owner.cache);
    this.owner = owner;
  }

  @Override
  public final Store<K, V> atomic() {
    return owner.atomic();
  }

  @Override
  public final void start(StoreObserver<K> observer) {
    owner.start(observer);
  }

  @Override
  public final void watch(boolean listening) {
    owner.watch(listening);
  }

  @Override
  public final void cleanUp() {
    owner.cleanUp();
  }

  @Override
  public final void close() {
    owner.close();
  }
}

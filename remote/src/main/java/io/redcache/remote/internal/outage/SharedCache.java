package io.redcache.remote.internal.outage;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.store.Packer;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreObserver;
import io.redcache.internal.time.SharedClock;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * What is known of a shared cache while its store is down, and how to attach to it.
 *
 * @param clock the store's time, as well as it can be told without I/O
 * @param asyncSteps see {@link Store#asyncSteps}
 * @param opener gives a new store, not yet started, at each call
 */
public record SharedCache<K, V>(
    String name,
    RedCacheConfiguration<K, V> configuration,
    Packer<K> keys,
    Packer<V> values,
    SharedClock clock,
    Executor asyncSteps,
    Supplier<Store<K, V>> opener) {

  /** Starts a store from the opener, and closes it if that fails. */
  static <K, V> Store<K, V> started(
      Store<K, V> store, StoreObserver<K> observer, boolean listening) {
    try {
      store.start(observer);
      store.watch(listening);
      return store;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }
}

package io.redcache.internal.local;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.time.Background;

/** Creates stores on the heap. They share nothing, and nothing outlives them. */
public final class LocalStoreFactory implements StoreFactory {
  private final Background background;

  public LocalStoreFactory(StoreFactory.Context context) {
    background = context.background();
  }

  @Override
  public <K, V> Store<K, V> create(
      String cacheName, RedCacheConfiguration<K, V> configuration, Statistics statistics) {
    return new LocalStore<>(cacheName, configuration, statistics, background);
  }

  @Override
  public void destroy(String cacheName) {}

  @Override
  public void close() {}
}

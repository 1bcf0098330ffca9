package io.redcache.redis.internal.server;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.store.StoreStatus;
import io.redcache.redis.internal.client.RedisSettings;
import io.redcache.remote.internal.store.RemoteStoreFactory;
import javax.cache.CacheException;

/** The stores of one manager. It refuses what Redis cannot do, even while Redis is down. */
public final class RedisStores implements StoreFactory {
  private final StoreFactory stores;

  public RedisStores(Context context) {
    for (String key : context.properties().stringPropertyNames()) {
      if (key.startsWith("redcache.cluster.")) {
        throw new CacheException(
            key + " is a setting of Hazelcast, and this manager uses Redis; remove it");
      }
    }
    RedisSettings settings = new RedisSettings(context.properties());
    stores =
        new RemoteStoreFactory(
            context, RedisServer.KIND, () -> new RedisServer(settings, context.background()));
  }

  @Override
  public <K, V> Store<K, V> create(
      String cacheName, RedCacheConfiguration<K, V> configuration, Statistics statistics) {
    if (configuration.getMaximumSize().isPresent()) {
      throw new UnsupportedOperationException(
          ("Cache '%s': Redis cannot limit the size of one cache; remove max-size, and give the server a"
                  + " maxmemory with maxmemory-policy allkeys-lru")
              .formatted(cacheName));
    }
    return stores.create(cacheName, configuration, statistics);
  }

  @Override
  public void destroy(String cacheName) {
    stores.destroy(cacheName);
  }

  @Override
  public StoreStatus status() {
    return stores.status();
  }

  @Override
  public void close() {
    stores.close();
  }
}

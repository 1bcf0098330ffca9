package io.redcache.redis;

import io.redcache.internal.store.StoreFactory;
import io.redcache.redis.internal.server.RedisStores;
import io.redcache.redis.testing.RedisCluster;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.remote.internal.store.RemoteStoreFactory;
import io.redcache.testing.Backend;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Executor;
import javax.cache.spi.CachingProvider;

/** Runs the provider's contract suites on one server, or with {@code -Dredis.cluster} on three. */
public final class RedisBackend implements Backend {

  @Override
  public CachingProvider newProvider() {
    return new RedisRedCachingProvider();
  }

  @Override
  public Properties managerProperties() {

    Properties settings =
        Nodes.settings(
            Boolean.getBoolean("redis.cluster")
                ? RedisCluster.shared().uri()
                : RedisProcess.shared().uri(),
            "redcache.namespace",
            UUID.randomUUID().toString());
    // The suites stage their races themselves, so a step must be done when its call returns.
    settings.put(RemoteStoreFactory.STEP_EXECUTOR, (Executor) Runnable::run);
    return settings;
  }

  @Override
  public StoreFactory newStoreFactory(StoreFactory.Context context) {
    return new RedisStores(context);
  }

  @Override
  public boolean supports(Feature feature) {
    return feature == Feature.PROMPT_RECLAIM;
  }
}

package io.redcache.hazelcast.testing;

import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.hazelcast.internal.cluster.Connections;
import io.redcache.hazelcast.internal.store.HazelcastStoreFactory;
import io.redcache.internal.store.StoreFactory;
import io.redcache.testing.Backend;
import java.util.Properties;
import java.util.UUID;
import javax.cache.spi.CachingProvider;

/** Runs the provider's contract suites on a Hazelcast member. */
public final class HazelcastBackend implements Backend {
  @Override
  public CachingProvider newProvider() {
    return new DistributedRedCachingProvider();
  }

  @Override
  public Properties managerProperties() {
    return Loopback.properties(
        "hazelcast.instance.itself",
        Loopback.sharedMember(),
        "redcache.namespace",
        UUID.randomUUID().toString());
  }

  @Override
  public StoreFactory newStoreFactory(StoreFactory.Context context) {
    return new HazelcastStoreFactory(context, new Connections());
  }

  @Override
  public boolean supports(Feature feature) {
    return feature == Feature.EXACT_SIZE_LIMIT || feature == Feature.PROMPT_RECLAIM;
  }
}

package io.redcache.hazelcast.testing;

import com.hazelcast.core.HazelcastInstance;
import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.hazelcast.internal.cluster.Connections;
import io.redcache.hazelcast.internal.store.HazelcastServer;
import io.redcache.internal.store.StoreFactory;
import io.redcache.testing.Backend;
import java.util.Properties;
import java.util.UUID;
import javax.cache.spi.CachingProvider;

/**
 * Runs the provider's contract suites on Hazelcast. The property {@code contract.topology} is
 * {@code member}, {@code client} of a member with our classes, or client of a {@code stock} member.
 */
public final class HazelcastBackend implements Backend {
  private final HazelcastInstance instance =
      start(System.getProperty("contract.topology", "member"));

  private static HazelcastInstance start(String topology) {
    return switch (topology) {
      case "member" -> Loopback.sharedMember();
      case "client" -> Loopback.shared().startClient();
      case "stock" -> Loopback.sharedStock().startClient();
      default ->
          throw new IllegalArgumentException(
              "contract.topology is " + topology + "; expected member, client or stock");
    };
  }

  @Override
  public CachingProvider newProvider() {
    return new DistributedRedCachingProvider();
  }

  @Override
  public Properties managerProperties() {
    return Loopback.patient(
        Loopback.properties(
            "hazelcast.instance.itself",
            instance,
            "redcache.namespace",
            UUID.randomUUID().toString()));
  }

  @Override
  public StoreFactory newStoreFactory(StoreFactory.Context context) {
    return HazelcastServer.newStoreFactory(context, new Connections());
  }

  @Override
  public boolean supports(Feature feature) {
    return feature == Feature.EXACT_SIZE_LIMIT || feature == Feature.PROMPT_RECLAIM;
  }
}

package io.redcache.lab.cluster;

import com.hazelcast.cache.HazelcastCachingProvider;
import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.cache.HazelcastClientCachingProvider;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.core.HazelcastInstance;
import io.redcache.hazelcast.DistributedRedCachingProvider;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.spi.CachingProvider;

/** Both providers in one JVM, on the same Hazelcast client and with the same configuration. */
final class Clients implements AutoCloseable {
  /** The one cache for which RedCache keeps a near cache. */
  static final String NEAR_CACHED = "near";

  private static final int CONNECT_TIMEOUT_MILLIS = 30_000;

  private final HazelcastInstance client;
  private final CacheManager redCache;
  private final CacheManager hazelcast;

  /** Whose cache. */
  enum Vendor {
    REDCACHE,
    HAZELCAST
  }

  Clients(Members.Address address) {
    ClientConfig config = new ClientConfig().setClusterName(address.clusterName());
    config.getNetworkConfig().addAddress(address.firstMember());
    config.getNetworkConfig().getAutoDetectionConfig().setEnabled(false);
    config.setProperty("hazelcast.socket.bind.any", "false");
    config.setProperty("hazelcast.phone.home.enabled", "false");
    config
        .getConnectionStrategyConfig()
        .getConnectionRetryConfig()
        .setClusterConnectTimeoutMillis(CONNECT_TIMEOUT_MILLIS);
    client = HazelcastClient.newHazelcastClient(config);
    redCache = manager(new DistributedRedCachingProvider(), client);
    hazelcast = manager(new HazelcastClientCachingProvider(), client);
  }

  /** Creates a cache, or attaches to the one that another JVM created. */
  Cache<String, String> cache(
      Vendor vendor, String name, MutableConfiguration<String, String> configuration) {
    return cache(vendor == Vendor.REDCACHE ? redCache : hazelcast, name, configuration);
  }

  /** Opens another RedCache manager, whose requests to the cluster are counted. */
  Cache<String, String> counted(
      RoundTrips counter, String name, MutableConfiguration<String, String> configuration) {
    return cache(
        manager(new DistributedRedCachingProvider(), counter.watch(client)), name, configuration);
  }

  @Override
  public void close() {
    redCache.close();
    hazelcast.close();
    client.shutdown();
  }

  private static CacheManager manager(CachingProvider provider, HazelcastInstance instance) {
    Properties properties = HazelcastCachingProvider.propertiesByInstanceItself(instance);
    properties.setProperty("redcache.near-cache.caches", NEAR_CACHED);
    return provider.getCacheManager(null, null, properties);
  }

  private static Cache<String, String> cache(
      CacheManager manager, String name, MutableConfiguration<String, String> configuration) {
    Cache<String, String> existing = manager.getCache(name, String.class, String.class);
    return existing != null ? existing : manager.createCache(name, configuration);
  }

  /** A cache whose lifetime restarts on each write. */
  static MutableConfiguration<String, String> living(Duration lifetime) {
    var expiry = new javax.cache.expiry.Duration(TimeUnit.MILLISECONDS, lifetime.toMillis());
    return new MutableConfiguration<String, String>()
        .setTypes(String.class, String.class)
        .setExpiryPolicyFactory(ModifiedExpiryPolicy.factoryOf(expiry));
  }
}

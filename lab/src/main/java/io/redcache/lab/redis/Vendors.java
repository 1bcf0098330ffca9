package io.redcache.lab.redis;

import io.redcache.lab.cluster.HotKeyNodes;
import io.redcache.redis.RedisRedCachingProvider;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.ModifiedExpiryPolicy;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.api.redisnode.RedisNode;
import org.redisson.api.redisnode.RedisNodes;
import org.redisson.config.Config;
import org.redisson.jcache.JCachingProvider;
import org.redisson.jcache.configuration.RedissonConfiguration;

/** Both providers in one JVM, on the same server and each with its own defaults. */
final class Vendors implements AutoCloseable {
  /** The one cache for which RedCache keeps a near cache. */
  static final String NEAR_CACHED = "near";

  /** Whose cache. */
  enum Vendor {
    REDCACHE,
    REDISSON
  }

  private final RedissonClient client;
  private final CacheManager redCache;
  private final CacheManager redisson = new JCachingProvider().getCacheManager();

  Vendors(String uri) {
    Properties settings = new Properties();
    settings.setProperty("redcache.redis.uri", uri);
    settings.setProperty("redcache.near-cache.caches", NEAR_CACHED);
    redCache = new RedisRedCachingProvider().getCacheManager(null, null, settings);
    Config config = new Config();
    config.useSingleServer().setAddress(uri);
    client = Redisson.create(config);
  }

  /** Keeps SLF4J, through which both clients log, from writing among the tables. */
  static void silence() {
    System.setProperty("slf4j.internal.verbosity", "ERROR");
  }

  Cache<String, String> cache(Vendor vendor, String name, Duration lifetime) {
    CacheManager manager = vendor == Vendor.REDCACHE ? redCache : redisson;
    Cache<String, String> existing = manager.getCache(name, String.class, String.class);
    if (existing != null) {
      return existing;
    }
    var expiry = new javax.cache.expiry.Duration(TimeUnit.MILLISECONDS, lifetime.toMillis());
    var configuration =
        new MutableConfiguration<String, String>()
            .setTypes(String.class, String.class)
            .setExpiryPolicyFactory(ModifiedExpiryPolicy.factoryOf(expiry));
    return manager.createCache(
        name,
        vendor == Vendor.REDCACHE
            ? configuration
            : RedissonConfiguration.fromInstance(client, configuration));
  }

  Cache<String, String> hot(Vendor vendor) {
    return cache(vendor, "hot", HotKeyNodes.LIFETIME);
  }

  /** How often the server has read from any client. */
  long serverReads() {
    Map<String, String> statistics =
        client.getRedisNodes(RedisNodes.SINGLE).getInstance().info(RedisNode.InfoSection.STATS);
    return Long.parseLong(Objects.requireNonNull(statistics.get("total_reads_processed")));
  }

  @Override
  public void close() {
    redCache.close();
    redisson.close();
    client.shutdown();
  }
}

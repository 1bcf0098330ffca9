package io.redcache.hazelcast.testing;

import com.hazelcast.map.IMap;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.hazelcast.DistributedRedCachingProvider;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Properties;
import java.util.UUID;
import javax.cache.CacheManager;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One test's nodes, each a provider of its own, and whatever else must be closed after it. */
public final class Nodes implements BeforeEachCallback, AfterEachCallback {
  public static final String CACHE = "cache";

  private final String namespace = UUID.randomUUID().toString();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private boolean stagesFaults;

  public static <K, V> RedCacheConfiguration<K, V> configuration(Class<K> keys, Class<V> values) {
    return new RedCacheConfiguration<K, V>().setTypes(keys, values).setStatisticsEnabled(true);
  }

  public static RedCacheConfiguration<String, String> strings() {
    return configuration(String.class, String.class);
  }

  public String namespace() {
    return namespace;
  }

  public <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  /** Adds this test's namespace to some settings, and patience unless it stages faults. */
  public Properties inNamespace(Properties settings) {
    settings.putIfAbsent("redcache.namespace", namespace);
    return stagesFaults ? settings : Loopback.patient(settings);
  }

  public CacheManager manager(URI uri, Properties settings) {
    return closing(new DistributedRedCachingProvider()).getCacheManager(uri, null, settings);
  }

  public CacheManager manager(Properties settings) {
    return manager(null, inNamespace(settings));
  }

  public <K, V> RedCache<K, V> cache(
      Properties settings, RedCacheConfiguration<K, V> configuration) {
    return RedCache.of(manager(settings).createCache(CACHE, configuration));
  }

  /** The cache on a node that uses the shared member. */
  public <K, V> RedCache<K, V> onMember(
      RedCacheConfiguration<K, V> configuration, Object... pairs) {
    Properties settings = Loopback.properties(pairs);
    settings.put("hazelcast.instance.itself", Loopback.sharedMember());
    return cache(settings, configuration);
  }

  /** The cache on a node that is a client of the shared member. */
  public <K, V> RedCache<K, V> onClient(
      RedCacheConfiguration<K, V> configuration, Object... pairs) {
    return cache(Loopback.shared().client(pairs), configuration);
  }

  /** One of the cache's two maps on the shared member, by the first part of its name. */
  public IMap<Object, Object> map(String prefix) {
    return Loopback.sharedMember().getMap(mapName(prefix));
  }

  public String mapName(String prefix) {
    return prefix + ":" + namespace + ":" + CACHE;
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    stagesFaults = context.getTags().contains("faults");
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }
}

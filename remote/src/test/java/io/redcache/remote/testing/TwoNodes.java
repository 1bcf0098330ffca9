package io.redcache.remote.testing;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AfterEach;

/** Opens managers that share one store and nothing else, and closes them after the test. */
public abstract class TwoNodes {
  private final List<CachingProvider> providers = new ArrayList<>();
  private final String namespace = "test-" + UUID.randomUUID();

  protected abstract CachingProvider newProvider();

  /** What a manager needs to reach the store. */
  protected abstract Properties connection();

  /** Takes further settings as {@code key=value}, without the prefix {@code redcache.}. */
  protected final CacheManager node(String... settings) {
    Properties properties = connection();
    properties.put("redcache.namespace", namespace);
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      properties.put("redcache." + pair[0], pair[1]);
    }
    CachingProvider provider = newProvider();
    providers.add(provider);
    return provider.getCacheManager(null, null, properties);
  }

  protected static RedCache<String, String> cacheOn(CacheManager node) {
    return RedCache.of(
        node.createCache(
            "c",
            new RedCacheConfiguration<String, String>()
                .setTypes(String.class, String.class)
                .setStatisticsEnabled(true)));
  }

  @AfterEach
  protected final void closeNodes() {
    providers.forEach(CachingProvider::close);
  }
}

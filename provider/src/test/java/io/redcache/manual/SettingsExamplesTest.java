package io.redcache.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.redcache.CacheInspection;
import io.redcache.KeyInspection;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import io.redcache.RefreshMode;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The examples and promises of the pages on settings and on migrating. */
class SettingsExamplesTest {
  private static final URI FILE = URI.create("classpath:caches.properties");

  private final CachingProvider provider = new RedCachingProvider();
  private final List<String> lookUps = new ArrayList<>();

  @AfterEach
  void close() {
    provider.close();
  }

  @Test
  void aDeclaredCacheExistsAndNoOtherDoes() {
    Properties overrides = new Properties();
    overrides.setProperty("redcache.caches.products.ttl", "5s");
    CacheManager manager =
        provider.getCacheManager(URI.create("classpath:caches.properties"), null, overrides);

    Cache<Object, Object> products = manager.getCache("products");
    products.put("kettle", 2499);

    assertThat(configuration(products).getTimeToLive()).contains(Duration.ofSeconds(5));
    assertThat(configuration(products).getRefreshMode()).isEqualTo(RefreshMode.BUSY_LOCK);
    assertThat(manager.<Object, Object>getCache("orders")).isNull();
    assertThat(manager.getCacheNames()).containsExactly("products");
  }

  @Test
  void aDeclaredCacheCanBeCreatedWithTypes() {
    Cache<String, Integer> products =
        provider
            .getCacheManager(FILE, null)
            .createCache(
                "products",
                new MutableConfiguration<String, Integer>().setTypes(String.class, Integer.class));

    assertThat(configuration(products).getKeyType()).isEqualTo(String.class);
    assertThat(configuration(products).getTimeToLive()).contains(Duration.ofSeconds(30));
  }

  @Test
  void aLeftOverEhcacheFileIsRefused() {
    assertThatExceptionOfType(CacheException.class)
        .isThrownBy(() -> provider.getCacheManager(URI.create("classpath:ehcache.xml"), null))
        .withMessageContaining("ehcache.xml");
  }

  @Test
  void aLoadingReadReplacesCaffeines() {
    CacheManager manager = provider.getCacheManager();

    RedCache<String, Integer> prices =
        RedCache.of(
            manager.createCache(
                "prices",
                new RedCacheConfiguration<String, Integer>()
                    .setTimeToLive(Duration.ofMinutes(10))
                    .setMaximumSize(10_000)
                    .setStoreByValue(false)));
    Integer price = prices.get("kettle", this::lookUpPrice);

    assertThat(prices.get("kettle", this::lookUpPrice)).isEqualTo(price).isEqualTo(2499);
    assertThat(lookUps).containsExactly("kettle");
  }

  @Test
  void aLoginHasAnIdleTimeoutAndACap() {
    var logins =
        new RedCacheConfiguration<String, String>()
            .setIdleTimeout(Duration.ofMinutes(30))
            .setTimeToLive(Duration.ofHours(12));

    var settings =
        RedCache.of(provider.getCacheManager().createCache("logins", logins)).inspect().settings();

    assertThat(settings.get("idle-timeout").value()).isEqualTo("30m");
    assertThat(settings.get("ttl").value()).isEqualTo("12h");
  }

  @Test
  void anOperatorLooksInsideAndChangesTheMode() {
    Properties properties = new Properties();
    properties.setProperty("redcache.caches.prices.ttl", "1h");
    RedCache<String, Integer> prices =
        RedCache.of(provider.getCacheManager(null, null, properties).getCache("prices"));
    prices.put("kettle", 2499);

    CacheInspection.Setting ttl = prices.inspect().settings().get("ttl");
    KeyInspection kettle = prices.inspect("kettle");
    prices.reconfigure(Map.of("mode", "busy-lock", "max-stale", "10m"));

    assertThat(ttl)
        .isEqualTo(
            new CacheInspection.Setting(
                "1h", "The cache manager's properties: redcache.caches.prices.ttl"));
    assertThat(kettle.phase()).isEqualTo(KeyInspection.Phase.FRESH);
    assertThat(configuration(prices).getMaxStale()).contains(Duration.ofMinutes(10));
  }

  private int lookUpPrice(String product) {
    lookUps.add(product);
    return 2499;
  }

  @SuppressWarnings("unchecked")
  private static <K, V> RedCacheConfiguration<K, V> configuration(Cache<K, V> cache) {
    return cache.getConfiguration(RedCacheConfiguration.class);
  }
}

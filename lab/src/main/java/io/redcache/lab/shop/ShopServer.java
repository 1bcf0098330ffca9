package io.redcache.lab.shop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.redcache.lab.shop.service.ShopService;
import java.net.URI;
import java.time.Duration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.ModifiedExpiryPolicy;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/** The shop, running on a free port of 127.0.0.1. */
final class ShopServer implements AutoCloseable {
  enum CacheProvider {
    REDCACHE,
    CAFFEINE
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @EnableCaching
  static class Application {}

  private final ConfigurableApplicationContext context;

  ShopServer(CacheProvider provider, Duration ttl, SlowDatabase database) {
    SpringApplicationBuilder shop =
        new SpringApplicationBuilder(Application.class, Products.class)
            .bannerMode(Banner.Mode.OFF)
            .initializers(beans -> beans.getBeanFactory().registerSingleton("database", database));
    if (provider == CacheProvider.REDCACHE) {
      shop.sources(ShopService.class)
          .properties("spring.config.name=shop", "redcache.caches.products.ttl=" + ttl);
    } else {
      useCaffeine(shop, ttl);
    }
    // As arguments, which no environment variable can override.
    context =
        shop.run("--server.address=127.0.0.1", "--server.port=0", "--logging.level.root=warn");
  }

  URI product(long id, boolean sync) {
    return page((sync ? "/sync" : "") + "/products/" + id);
  }

  URI page(String path) {
    String port = context.getEnvironment().getRequiredProperty("local.server.port");
    return URI.create("http://127.0.0.1:" + port + path);
  }

  @Override
  public void close() {
    context.close();
  }

  /** Naming another provider makes the starter back off, and leaves Boot's own JCache support. */
  private static void useCaffeine(SpringApplicationBuilder shop, Duration ttl) {
    var lifetime = new javax.cache.expiry.Duration(MILLISECONDS, ttl.toMillis());
    var template =
        new MutableConfiguration<>()
            .setStoreByValue(false)
            .setExpiryPolicyFactory(ModifiedExpiryPolicy.factoryOf(lifetime));
    shop.initializers(beans -> beans.getBeanFactory().registerSingleton("template", template))
        .properties(
            "spring.cache.type=jcache",
            "spring.cache.cache-names=products",
            "spring.cache.jcache.provider="
                + "com.github.benmanes.caffeine.jcache.spi.CaffeineCachingProvider");
  }
}

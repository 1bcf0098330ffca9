package io.redcache.spring;

import static io.redcache.spring.Applications.starterWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.Proxy;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.spring.Products.Sku;
import io.redcache.spring.Products.Style;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** An application, its health and its meters, while the way to its store is cut. */
@NeedsRedis
class StoreOutageTest {
  private static final String EVERYTHING = "";

  private Proxy network;

  static class Catalog {
    @Cacheable(cacheNames = "products", key = "#p0")
    public String find(long id, Supplier<String> query) {
      return query.get();
    }
  }

  @BeforeEach
  void connect() throws IOException {
    network = new Proxy(RedisProcess.shared());
  }

  @AfterEach
  void disconnect() throws IOException {
    network.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"on-outage=load", "protection=full"})
  void anApplicationStartsAndAnswersWhileItsStoreIsDown(String setting) {
    network.bar(EVERYTHING);

    try (var context = run("--redcache.defaults." + setting, "--spring.cache.cache-names=listed")) {
      assertThat(context.getBean(Catalog.class).find(1, () -> "tea")).isEqualTo("tea");
      assertThat(health(context, "status.code")).isEqualTo("DEGRADED");
      assertThat(health(context, "details"))
          .isEqualTo(Map.of("store", "redis", "reachable", false, "failingCaches", List.of()));

      network.bar(null);

      RedisProcess.await("it is up", () -> health(context, "status.code").equals("UP"));
    }
  }

  @Test
  void healthIsDownWhileCallsFailAndRecoversWithoutThem() {
    try (var context = run("--redcache.caches.other.on-outage=load")) {
      Catalog catalog = context.getBean(Catalog.class);
      catalog.find(1, () -> "tea");
      network.bar(EVERYTHING);

      assertThatThrownBy(() -> catalog.find(1, () -> "tea")).isInstanceOf(CacheException.class);
      RedisProcess.await("it is down", () -> health(context, "status.code").equals("DOWN"));
      assertThat(health(context, "details[failingCaches]")).isEqualTo(List.of("products"));

      network.bar(null);
      RedisProcess.await("it is up", () -> health(context, "status.code").equals("UP"));
    }
  }

  /** Every node would leave its load balancer at once, though all of them answer. */
  @Test
  void anApplicationWithAnErrorHandlerIsOnlyDegraded() {
    try (var context = application().sources(SharedApplication.Beans.class).run()) {
      Catalog catalog = context.getBean(Catalog.class);
      catalog.find(1, () -> "tea");

      network.bar(EVERYTHING);

      assertThat(catalog.find(1, () -> "coffee")).isEqualTo("coffee");
      RedisProcess.await("it is noticed", () -> !health(context, "status.code").equals("UP"));
      assertThat(health(context, "status.code")).isEqualTo("DEGRADED");
      assertThat(health(context, "details[failingCaches]")).isEqualTo(List.of("products"));
    }
  }

  @Test
  @Tag("faults")
  void aCacheThatIsFirstNamedWhileItsServerIsStoppedGoesToTheHandler() {
    try (RedisProcess server = RedisProcess.start();
        var context =
            starterWith(SharedApplication.Beans.class, Products.class)
                .run("--redcache.redis.uri=" + server.uri(), "--redcache.redis.timeout=5s")) {
      Products products = context.getBean(Products.class);
      server.kill();

      for (Style style : Style.values()) {
        SharedApplication.errors.clear();
        Backend backend = Backend.answering("tea");
        assertThat(style.read(products, Sku.in(style.name()), backend)).isEqualTo("tea");
        assertThat(backend.calls()).isOne();
        assertThat(SharedApplication.errors).contains("get " + style);
      }
    }
  }

  @Test
  void aScrapeGivesTheLastKnownSizeWhileTheStoreIsSilent() throws IOException {
    try (var context = run("--redcache.redis.timeout=1h")) {
      SimpleMeterRegistry registry = new SimpleMeterRegistry();
      context.getBean(MeterPublisher.class).bindTo(registry);
      context.getBean(CacheManager.class).getCache("products").put(1, "tea");
      RedisProcess.await(
          "the size is known", () -> registry.get("cache.size").gauge().value() == 1);

      network.onNext(EVERYTHING, Proxy.Fate.HELD);

      // Any of these that asked the store itself would wait for the hour.
      assertThat(registry.getMetersAsString()).contains("cache.size");
      assertThat(registry.get("cache.size").gauge().value()).isOne();
      assertThat(health(context, "details[store]")).isEqualTo("redis");
      assertThat(context.getBean(RedCacheEndpoint.class).cache("products")).containsKey("counters");
      network.close();
    }
  }

  private ConfigurableApplicationContext run(String... arguments) {
    return application().run(arguments);
  }

  private SpringApplicationBuilder application() {
    return starterWith(Catalog.class)
        .properties(
            "redcache.redis.uri=" + network.uri(),
            "redcache.redis.timeout=1m",
            "redcache.namespace=" + UUID.randomUUID());
  }

  private static Object health(ApplicationContext context, String part) {
    return Applications.ask(context, "redcacheHealthIndicator", "health()." + part);
  }
}

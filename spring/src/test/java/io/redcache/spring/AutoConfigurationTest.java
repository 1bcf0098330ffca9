package io.redcache.spring;

import static io.redcache.spring.Applications.bootType;
import static io.redcache.spring.Applications.configuration;
import static io.redcache.spring.Applications.start;
import static io.redcache.spring.Applications.starterWith;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import io.redcache.spring.internal.cache.SpringCache;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;

/** How the starter fits around what an application has already. */
class AutoConfigurationTest {
  @Configuration(proxyBeanMethods = false)
  static class OwnSpringManager {
    @Bean
    CacheManager own() {
      return new ConcurrentMapCacheManager();
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class OwnJCacheManager {
    @Bean
    javax.cache.CacheManager own() {
      javax.cache.CacheManager manager = new RedCachingProvider().getCacheManager();
      manager.createCache("own", new RedCacheConfiguration<>().setTimeToLive(ofSeconds(7)));
      return manager;
    }
  }

  @Configuration(proxyBeanMethods = false)
  @EnableCaching(order = 7)
  static class OwnEnableCaching {}

  @Configuration(proxyBeanMethods = false)
  static class UsesCaches {
    @Bean
    String lookUp(javax.cache.CacheManager manager) {
      return manager.getCache("listed").getName() + " " + manager.getCache("customized").getName();
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class CreatesCache {
    /** Spring's manager comes first here, as it does in any application with Hibernate. */
    @Bean
    Cache<Object, Object> prices(CacheManager first, javax.cache.CacheManager manager) {
      return manager.createCache("prices", new RedCacheConfiguration<>().setMaximumSize(5));
    }
  }

  @Test
  void itBacksOffBeforeTheApplicationsOwnManager() {
    try (var context = starterWith(OwnSpringManager.class).run()) {
      assertThat(context.getBean(CacheManager.class)).isInstanceOf(ConcurrentMapCacheManager.class);
      assertThat(context.getBeansOfType(javax.cache.CacheManager.class)).isEmpty();
      assertThat(context.getBeansOfType(CacheInterceptor.class)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--spring.cache.type=none", "--spring.cache.jcache.provider=com.acme.Other"})
  void itBacksOffWhenPropertiesChooseAnotherCache(String argument) {
    try (var context = start(argument)) {
      assertThat(context.getBeansOfType(CacheManager.class)).isEmpty();
    }
  }

  @Test
  void itAdaptsTheApplicationsOwnJCacheManager() {
    try (var context = starterWith(OwnJCacheManager.class).run()) {
      assertThat(context.getBeansOfType(javax.cache.CacheManager.class)).containsOnlyKeys("own");
      assertThat(context.getBean(CacheManager.class).getCache("own"))
          .isInstanceOf(SpringCache.class);
      assertThat(configuration(context, "own").getTimeToLive()).contains(ofSeconds(7));
    }
  }

  @Test
  void theApplicationsOwnEnableCachingKeepsItsAttributes() {
    try (var context = starterWith(OwnEnableCaching.class).run()) {
      assertThat(context.getBean("org.springframework.cache.config.internalCacheAdvisor"))
          .hasFieldOrPropertyWithValue("order", 7);
    }
  }

  @Test
  void itNeedsNoneOfItsOptionalLibraries() {
    for (String library :
        List.of(".actuate.endpoint.", ".health.", "io.micrometer.core.", ".redis.", ".orm.")) {
      try (var context = Applications.without(library).run()) {
        assertThat(context.getBean(CacheManager.class).getCache("a").get(1, () -> "one"))
            .isEqualTo("one");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"redcache", "defaults"})
  void actuatorsUsualSwitchesRemoveTheHealthIndicator(String which) {
    try (var context = start("--management.health." + which + ".enabled=false")) {
      assertThat(context.containsBean("redcacheHealthIndicator")).isFalse();
    }
  }

  @Test
  void cacheNamesMayRepeatADeclaredCache() {
    try (var context = start("--spring.cache.cache-names=a,b", "--redcache.caches.a.ttl=1m")) {
      assertThat(context.getBean(CacheManager.class).getCacheNames()).containsOnly("a", "b");
      assertThat(configuration(context, "a").getTimeToLive()).contains(ofMinutes(1));
    }
  }

  @Test
  void contextsInOneJvmShareNothing() {
    try (var first = start("--redcache.defaults.ttl=1m")) {
      try (var second = start("--redcache.defaults.ttl=2m")) {
        assertThat(configuration(second, "a").getTimeToLive()).contains(ofMinutes(2));
        javax.cache.CacheManager manager = second.getBean(javax.cache.CacheManager.class);
        second.close();
        assertThat(manager.isClosed()).isTrue();
      }
      assertThat(configuration(first, "a").getTimeToLive()).contains(ofMinutes(1));
    }
  }

  @Test
  void bootsCustomizersAreApplied() {
    Consumer<javax.cache.CacheManager> createProducts =
        manager ->
            manager.createCache("products", new RedCacheConfiguration<>().setMaximumSize(500));
    Consumer<JCacheCacheManager> followTransactions = manager -> manager.setTransactionAware(true);

    try (var context =
        starterWith()
            .initializers(
                (GenericApplicationContext beans) -> {
                  register(beans, bootType("cache", "JCacheManagerCustomizer"), createProducts);
                  register(beans, bootType("cache", "CacheManagerCustomizer"), followTransactions);
                })
            .run("--redcache.caches.products.ttl=1m")) {
      assertThat(configuration(context, "products").getMaximumSize()).hasValue(500);
      assertThat(configuration(context, "products").getTimeToLive()).contains(ofMinutes(1));
      assertThat(context.getBean(CacheManager.class).getCache("products"))
          .isInstanceOf(TransactionAwareCacheDecorator.class);
    }
  }

  @Test
  void aPropertiesCustomizerRanksBelowTheEnvironment() {
    Consumer<Properties> customizer =
        properties -> {
          properties.setProperty("redcache.defaults.ttl", "1m");
          properties.setProperty("redcache.defaults.max-size", "5");
          properties.setProperty("redcache.defaults.store-by-value", "true");
        };

    try (var context =
        starterWith()
            .initializers(
                (GenericApplicationContext beans) ->
                    register(beans, bootType("cache", "JCachePropertiesCustomizer"), customizer))
            .run("--redcache.defaults.max-size=7")) {
      assertThat(configuration(context, "a").getTimeToLive()).contains(ofMinutes(1));
      assertThat(configuration(context, "a").getMaximumSize()).hasValue(7);
      assertThat(configuration(context, "a").isStoreByValue()).isTrue();
    }
  }

  @Test
  void theManagerHasItsListedCachesForCustomizersAndTheirsForBeans() {
    Consumer<javax.cache.CacheManager> customizer =
        manager -> {
          assertThat(manager.getCache("listed")).isNotNull();
          manager.createCache("customized", new RedCacheConfiguration<>());
        };

    try (var context =
        customized(customizer, UsesCaches.class).run("--spring.cache.cache-names=listed")) {
      assertThat(context.getBean("lookUp")).isEqualTo("listed customized");
    }
  }

  @Test
  void aFailingCustomizerLeavesNoManagerOpen() {
    List<javax.cache.CacheManager> opened = new ArrayList<>();
    Consumer<javax.cache.CacheManager> customizer =
        manager -> {
          opened.add(manager);
          throw new IllegalStateException("no loader");
        };

    assertThatException()
        .isThrownBy(customized(customizer)::run)
        .withMessageContaining("no loader");
    assertThat(opened).singleElement().matches(javax.cache.CacheManager::isClosed);
  }

  @Test
  void aBeanMayCreateACacheThatSettingsDeclare() {
    try (var context = starterWith(CreatesCache.class).run("--redcache.caches.prices.ttl=1m")) {
      assertThat(configuration(context, "prices").getMaximumSize()).hasValue(5);
      assertThat(configuration(context, "prices").getTimeToLive()).contains(ofMinutes(1));
    }
  }

  private static SpringApplicationBuilder customized(
      Consumer<javax.cache.CacheManager> customizer, Class<?>... sources) {
    return starterWith(sources)
        .initializers(
            (GenericApplicationContext beans) ->
                register(beans, bootType("cache", "JCacheManagerCustomizer"), customizer));
  }

  /** These tests compile against both Boot versions, and the interfaces moved between them. */
  @SuppressWarnings("unchecked")
  private static <C, T> void register(
      GenericApplicationContext beans, Class<C> type, Consumer<T> body) {
    Object customizer =
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (!method.getName().equals("customize")) {
                return method.invoke(body, arguments);
              }
              body.accept((T) arguments[0]);
              return null;
            });
    beans.registerBean(type.getSimpleName(), type, () -> type.cast(customizer));
  }
}

package io.redcache.spring;

import io.micrometer.observation.ObservationRegistry;
import io.redcache.RedCache;
import io.redcache.spring.Products.Sku;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.LoggingCacheErrorHandler;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * One application for all tests of cached methods, whose caches live 100 s on the test clock. It
 * follows transactions, and its error handler lets every error pass. Its waits and leases outlast
 * any test.
 */
final class SharedApplication {
  static final String FULL = "full";
  static final String STANDARD = "standard";
  static final String STALE = "stale";
  static final String BY_VALUE = "by-value";

  /** What the error handler heard, as {@code get cache} or {@code put cache}. */
  static final List<String> errors = new CopyOnWriteArrayList<>();

  private static final ConfigurableApplicationContext CONTEXT =
      Applications.starterWith(
              Beans.class,
              Products.class,
              TestClock.class,
              FullProtectionTest.Methods.class,
              CacheEntryTest.Methods.class,
              ErrorHandlerTest.Methods.class,
              InterceptorTest.Methods.class)
          .run(
              "--redcache.transaction-aware=true",
              "--redcache.defaults.ttl=100s",
              "--redcache.defaults.protection=full",
              "--redcache.defaults.cold-key-wait=10m",
              "--redcache.defaults.lease-timeout=10m",
              "--redcache.caches.standard.protection=standard",
              "--redcache.caches.stale.max-stale=100s",
              "--redcache.caches.forgiving.stale-on-error=1h",
              "--redcache.caches.by-value.store-by-value=true",
              "--redcache.caches.impatient.hard-timeout=1s",
              "--redcache.caches.impatient.protection=standard",
              "--shop.offer-ttl=7s");

  private SharedApplication() {}

  @Configuration(proxyBeanMethods = false)
  static class Beans implements CachingConfigurer {
    @Bean
    CacheResolver byArgument(CacheManager caches) {
      return call ->
          Stream.of(((Sku) call.getArgs()[0]).cache().split(",")).map(caches::getCache).toList();
    }

    @Bean
    ObservationRegistry observationRegistry() {
      ObservationRegistry registry = ObservationRegistry.create();
      registry.observationConfig().observationHandler(new ObservationsTest.Recorder());
      return registry;
    }

    @Override
    public CacheErrorHandler errorHandler() {
      return new LoggingCacheErrorHandler() {
        @Override
        public void handleCacheGetError(RuntimeException e, Cache cache, Object key) {
          errors.add("get " + cache.getName());
        }

        @Override
        public void handleCachePutError(RuntimeException e, Cache cache, Object key, Object value) {
          errors.add("put " + cache.getName());
        }
      };
    }
  }

  static <T> T bean(Class<T> type) {
    return CONTEXT.getBean(type);
  }

  static Cache cache(String name) {
    return bean(CacheManager.class).getCache(name);
  }

  /** Looks without taking a lease. */
  @SuppressWarnings("unchecked")
  static boolean isCached(Sku id) {
    return ((RedCache<Object, Object>) cache(id.cache()).getNativeCache()).containsKey(id.key());
  }
}

package io.redcache.spring;

import io.micrometer.core.instrument.MeterRegistry;
import javax.cache.CacheManager;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** What shows an operator the caches. Each part needs only its own library. */
@Configuration(proxyBeanMethods = false)
class MonitoringConfiguration {
  /** Static, and given no bean, because Spring creates a factory early to learn its type. */
  @Bean
  @Conditional(HealthWanted.class)
  static HealthIndicatorFactory<?> redcacheHealthIndicator(
      ObjectProvider<CacheManager> manager,
      ObjectProvider<CacheAspectSupport> interceptors,
      ConfigurableApplicationContext context) {
    return new HealthIndicatorFactory<>(
        MovedType.HEALTH_INDICATOR.find(context.getClassLoader()).orElseThrow(),
        manager,
        interceptors);
  }

  @Bean
  StartUpLine redCacheStartUpLine(
      ConfigurableApplicationContext context,
      CacheManager manager,
      ObjectProvider<javax.cache.configuration.Configuration<?, ?>> template) {
    return new StartUpLine(context, manager, CacheTemplate.of(template).configuration());
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(Endpoint.class)
  static class Actuator {
    @Bean
    RedCacheEndpoint redCacheEndpoint(CacheManager manager) {
      return new RedCacheEndpoint(manager);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  static class Metrics {
    @Bean
    MeterPublisher redCacheMeterPublisher(SpringCacheManager cacheManager) {
      return new MeterPublisher(cacheManager);
    }
  }
}

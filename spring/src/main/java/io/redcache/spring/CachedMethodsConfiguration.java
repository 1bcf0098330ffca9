package io.redcache.spring;

import io.micrometer.observation.ObservationRegistry;
import io.redcache.spring.internal.methods.InterceptorInstaller;
import io.redcache.spring.internal.methods.Observations;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;

/** What the starter adds around cached methods. */
@Configuration(proxyBeanMethods = false)
class CachedMethodsConfiguration {
  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static InterceptorInstaller redCacheInterceptorInstaller(ConfigurableListableBeanFactory beans) {
    return new InterceptorInstaller(beans);
  }

  @Bean
  Observations redCacheObservations(ObjectProvider<ObservationRegistry> registry) {
    return new Observations(registry.getIfUnique(() -> ObservationRegistry.NOOP));
  }

  /** By now Hibernate and other beans have created their caches, which are observed too. */
  @Bean
  SmartInitializingSingleton redCacheObserver(
      SpringCacheManager cacheManager, Observations observations) {
    return () -> {
      cacheManager.observe(observations::observe);
      cacheManager.redCaches().forEach(observations::observe);
    };
  }
}

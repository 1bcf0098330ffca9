package io.redcache.spring;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/**
 * Puts RedCache behind Spring's caching annotations and Hibernate's second-level cache.
 *
 * <p>It does nothing if the application defines a Spring {@link CacheManager} or a bean named
 * {@code cacheResolver}, or if {@code spring.cache.type} or {@code spring.cache.jcache.provider}
 * asks for another cache. If the application defines a JCache manager, that one is used.
 */
@AutoConfiguration(
    beforeName = {
      "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration",
      "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration"
    })
@ConditionalOnMissingBean(value = CacheManager.class, name = "cacheResolver")
@Conditional(NoOtherCacheChosen.class)
@Import({CachedMethodsConfiguration.class, MonitoringConfiguration.class})
public final class RedCacheAutoConfiguration {
  RedCacheAutoConfiguration() {}

  @Bean
  @ConditionalOnMissingBean
  javax.cache.CacheManager jCacheCacheManager(
      ObjectProvider<javax.cache.configuration.Configuration<?, ?>> template,
      ConfigurableApplicationContext context) {
    javax.cache.CacheManager manager = new ManagerFactory(context).open();
    try {
      BootCustomizers.customize(context, manager, CacheTemplate.of(template));
      return manager;
    } catch (RuntimeException | Error e) {
      manager.close(); // It is no bean yet, and a cluster client's threads would keep the JVM up.
      throw e;
    }
  }

  @Bean
  SpringCacheManager cacheManager(
      javax.cache.CacheManager manager,
      ObjectProvider<javax.cache.configuration.Configuration<?, ?>> template,
      ConfigurableApplicationContext context) {
    SpringCacheManager cacheManager = new SpringCacheManager(manager, CacheTemplate.of(template));
    BootCustomizers.customize(context, cacheManager);
    return cacheManager;
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnMissingBean(CacheAspectSupport.class)
  @EnableCaching
  static class Annotations {}
}

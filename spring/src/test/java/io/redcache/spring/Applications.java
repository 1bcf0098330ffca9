package io.redcache.spring;

import io.redcache.RedCacheConfiguration;
import javax.cache.Cache;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/** Starts real Boot applications. */
final class Applications {
  private Applications() {}

  /** The starter without Boot's other auto-configurations, which take seconds to start. */
  @Configuration(proxyBeanMethods = false)
  @ImportAutoConfiguration(RedCacheAutoConfiguration.class)
  static class StarterAlone {}

  static SpringApplicationBuilder application(Class<?>... sources) {
    return new SpringApplicationBuilder(sources)
        .web(WebApplicationType.NONE)
        .bannerMode(Banner.Mode.OFF)
        .registerShutdownHook(false);
  }

  static SpringApplicationBuilder starterWith(Class<?>... sources) {
    return application(sources).sources(StarterAlone.class);
  }

  static ConfigurableApplicationContext start(String... arguments) {
    return starterWith().run(arguments);
  }

  @SuppressWarnings("unchecked")
  static RedCacheConfiguration<Object, Object> configuration(
      ApplicationContext context, String cacheName) {
    Object cache = context.getBean(CacheManager.class).getCache(cacheName).getNativeCache();
    return ((Cache<Object, Object>) cache).getConfiguration(RedCacheConfiguration.class);
  }
}

package io.redcache.spring;

import io.redcache.RedCacheConfiguration;
import java.util.concurrent.locks.LockSupport;
import javax.cache.Cache;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.expression.spel.standard.SpelExpressionParser;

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

  /** Calls a bean of Actuator's, whose classes moved between Boot 3 and Boot 4. */
  static Object ask(ApplicationContext context, String bean, String expression) {
    return new SpelExpressionParser().parseExpression(expression).getValue(context.getBean(bean));
  }

  /** Hibernate orders transactions by the wall clock, in milliseconds. */
  static void awaitLaterTimestamp() {
    for (long now = System.currentTimeMillis(); System.currentTimeMillis() == now; ) {
      LockSupport.parkNanos(100_000);
    }
  }
}

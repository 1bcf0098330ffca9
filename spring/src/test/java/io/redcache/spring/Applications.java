package io.redcache.spring;

import io.redcache.RedCacheConfiguration;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.cache.Cache;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.UrlResource;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ClassUtils;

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

  /** Finds one of Boot's auto-configuration types, which moved between Boot 3 and Boot 4. */
  static Class<?> bootType(String module, String simpleName) {
    boolean boot3 = SpringBootVersion.getVersion().startsWith("3.");
    String where = boot3 ? "autoconfigure." + module : module + ".autoconfigure";
    return ClassUtils.resolveClassName(
        "org.springframework.boot." + where + "." + simpleName, null);
  }

  /** The starter, on a class path that lacks the classes with this text in their names. */
  static SpringApplicationBuilder without(String text) {
    ClassLoader hiding =
        new ClassLoader(Applications.class.getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.contains(text)) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }

          @Override
          public Enumeration<URL> getResources(String name) throws IOException {
            List<URL> kept = new ArrayList<>();
            for (URL url : Collections.list(super.getResources(name))) {
              if (!name.startsWith("META-INF/services/")
                  || !new UrlResource(url)
                      .getContentAsString(StandardCharsets.UTF_8)
                      .contains(text)) {
                kept.add(url);
              }
            }
            return Collections.enumeration(kept);
          }
        };
    return starterWith().resourceLoader(new DefaultResourceLoader(hiding));
  }
}

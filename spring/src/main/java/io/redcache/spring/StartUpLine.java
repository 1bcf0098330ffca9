package io.redcache.spring;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.jcache.Manager;
import io.redcache.internal.settings.Settings;
import io.redcache.internal.settings.TimestampsRegion;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.expiry.EternalExpiryPolicy;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;

/**
 * Logs the store, and the caches with no lifetime, which nothing ever refreshes. Those are most
 * often caches that only an annotation names, so it looks there too, and creates none of them.
 */
final class StartUpLine implements ApplicationListener<ContextRefreshedEvent> {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  private final ConfigurableApplicationContext context;
  private final CacheManager manager;
  private final Configuration<?, ?> template;

  StartUpLine(
      ConfigurableApplicationContext context, CacheManager manager, Configuration<?, ?> template) {
    this.context = context;
    this.manager = manager;
    this.template = template;
  }

  @Override
  public void onApplicationEvent(ContextRefreshedEvent event) {
    // A child context, such as that of a management port, passes its event up.
    if (context.equals(event.getApplicationContext()) && manager instanceof Manager ours) {
      LOG.log(Level.INFO, () -> text(ours));
    }
  }

  private String text(Manager ours) {
    Settings settings = Settings.load(ours.getURI(), ours.getClassLoader(), ours.getProperties());
    Map<String, RedCacheConfiguration<?, ?>> caches = new TreeMap<>();
    ours.openCaches().forEach(cache -> caches.put(cache.getName(), configuration(cache)));
    annotatedNames()
        .forEach(
            name -> caches.computeIfAbsent(name, unused -> settings.applyTo(name, fromCode())));
    caches
        .entrySet()
        .removeIf(
            cache -> hasLifetime(cache.getValue()) || TimestampsRegion.isNamed(cache.getKey()));
    return "RedCache uses the %s store. Caches with no lifetime: %s"
        .formatted(
            ours.status().kind(),
            caches.isEmpty()
                ? "none"
                : String.join(", ", caches.keySet()) + " (set redcache.defaults.ttl)");
  }

  private RedCacheConfiguration<?, ?> fromCode() {
    return template instanceof CompleteConfiguration<?, ?> complete
        ? new RedCacheConfiguration<>(complete)
        : new RedCacheConfiguration<>();
  }

  private Stream<String> annotatedNames() {
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    List<Class<?>> proxied =
        Stream.of(beans.getSingletonNames())
            .map(beans::getSingleton)
            .filter(AopUtils::isAopProxy)
            .<Class<?>>map(AopUtils::getTargetClass)
            .toList();
    return beans.getBeanProvider(CacheOperationSource.class).stream()
        .flatMap(source -> proxied.stream().flatMap(type -> namesIn(type, source)));
  }

  private static Stream<String> namesIn(Class<?> type, CacheOperationSource source) {
    return Stream.of(type.getMethods())
        .flatMap(method -> Stream.ofNullable(source.getCacheOperations(method, type)))
        .flatMap(Collection::stream)
        .flatMap(operation -> operation.getCacheNames().stream());
  }

  @SuppressWarnings("unchecked") // A class literal has no type arguments.
  private static RedCacheConfiguration<?, ?> configuration(Cache<?, ?> cache) {
    return cache.getConfiguration(RedCacheConfiguration.class);
  }

  private static boolean hasLifetime(RedCacheConfiguration<?, ?> configuration) {
    return configuration.getTimeToLive().isPresent()
        || configuration.getIdleTimeout().isPresent()
        || !(configuration.getExpiryPolicyFactory().create() instanceof EternalExpiryPolicy);
  }
}

package io.redcache.spring;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/**
 * Hands the application's manager to Hibernate. Left alone, Hibernate would open one of its own,
 * which {@code application.yml}, the store's settings and the meters do not reach.
 *
 * <p>Where the starter has backed off there is no such manager. Hibernate then looks for the only
 * provider on the class path, and fails if a shared store's jar has added a second. In that case
 * this opens a manager for Hibernate alone.
 */
final class HibernateLink implements BeanPostProcessor, DisposableBean {
  private static final String PREFIX = "hibernate.javax.cache.";

  private final ConfigurableApplicationContext context;
  private final List<CacheManager> opened = new CopyOnWriteArrayList<>();

  HibernateLink(ConfigurableApplicationContext context) {
    this.context = context;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof AbstractEntityManagerFactoryBean factory) {
      Map<String, Object> properties = factory.getJpaPropertyMap();
      boolean chosen =
          Stream.of("cache_manager", "provider", "uri")
              .anyMatch(setting -> properties.containsKey(PREFIX + setting));
      if (!chosen) {
        managerFor(properties)
            .ifPresent(manager -> properties.put(PREFIX + "cache_manager", manager));
      }
    }
    return bean;
  }

  @Override
  public void destroy() {
    opened.forEach(CacheManager::close);
  }

  private Optional<CacheManager> managerFor(Map<String, Object> properties) {
    SpringCacheManager starters =
        context.getBeanProvider(SpringCacheManager.class).getIfAvailable();
    if (starters != null) {
      return Optional.of(starters.manager());
    }
    if (!usesJCache(properties) || !onlyOurProvidersCompete()) {
      return Optional.empty();
    }
    CacheManager manager = new ManagerFactory(context).open();
    opened.add(manager);
    return Optional.of(manager);
  }

  /** With no region factory named, Hibernate takes the one that it finds. */
  private static boolean usesJCache(Map<String, Object> properties) {
    Object factory = properties.getOrDefault("hibernate.cache.region.factory_class", "jcache");
    boolean on =
        !"false"
                .equalsIgnoreCase(
                    String.valueOf(properties.get("hibernate.cache.use_second_level_cache")))
            || "true"
                .equalsIgnoreCase(
                    String.valueOf(properties.get("hibernate.cache.use_query_cache")));
    return on && factory.toString().toLowerCase(Locale.ROOT).contains("jcache");
  }

  /** Hazelcast's jar, which our Hazelcast store brings along, has a provider of its own. */
  private boolean onlyOurProvidersCompete() {
    List<String> providers =
        ServiceLoader.load(CachingProvider.class, context.getClassLoader()).stream()
            .map(provider -> provider.type().getName())
            .toList();
    return providers.size() > 1
        && providers.stream()
            .allMatch(name -> name.startsWith("io.redcache.") || name.startsWith("com.hazelcast."));
  }
}

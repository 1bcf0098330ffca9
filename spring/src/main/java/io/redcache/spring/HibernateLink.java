package io.redcache.spring;

import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/**
 * Hands the application's manager to Hibernate. Left alone, Hibernate would open one of its own,
 * which {@code application.yml}, the cluster settings and the meters do not reach.
 */
final class HibernateLink implements BeanPostProcessor {
  private static final String PREFIX = "hibernate.javax.cache.";

  private final ObjectProvider<SpringCacheManager> cacheManager;

  HibernateLink(ObjectProvider<SpringCacheManager> cacheManager) {
    this.cacheManager = cacheManager;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof AbstractEntityManagerFactoryBean factory) {
      Map<String, Object> properties = factory.getJpaPropertyMap();
      boolean chosen =
          Stream.of("cache_manager", "provider", "uri")
              .anyMatch(setting -> properties.containsKey(PREFIX + setting));
      if (!chosen) {
        properties.put(PREFIX + "cache_manager", cacheManager.getObject().manager());
      }
    }
    return bean;
  }
}

package io.redcache.spring;

import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.Configuration;
import javax.cache.configuration.MutableConfiguration;
import org.springframework.beans.factory.ObjectProvider;

/** What Spring's caches are created from: the application's JCache configuration bean, if any. */
record CacheTemplate(Configuration<?, ?> configuration) {
  static CacheTemplate of(ObjectProvider<Configuration<?, ?>> beans) {
    return new CacheTemplate(beans.getIfUnique(MutableConfiguration::new));
  }

  /** Creates before it looks, as looking would create a declared cache without the template. */
  void createIfAbsent(CacheManager manager, String name) {
    try {
      manager.createCache(name, configuration);
    } catch (CacheException e) {
      if (manager.getCache(name) == null) {
        throw e;
      }
    }
  }
}

package io.redcache.spring;

import io.redcache.RedCache;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.cache.CacheManager;
import javax.cache.configuration.Configuration;
import javax.cache.configuration.MutableConfiguration;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.jcache.JCacheCacheManager;

/** Spring's view of the JCache manager. It creates a cache when an annotation first names it. */
final class SpringCacheManager extends JCacheCacheManager {
  private final CacheManager manager;
  private final Configuration<?, ?> template;
  private final List<Consumer<RedCache<?, ?>>> observers = new CopyOnWriteArrayList<>();

  /** The template is the application's JCache configuration bean, if it has one. */
  SpringCacheManager(CacheManager manager, @Nullable Configuration<?, ?> template) {
    super(manager);
    this.manager = manager;
    this.template = template == null ? new MutableConfiguration<>() : template;
  }

  CacheManager manager() {
    return manager;
  }

  /** Tells an observer of each cache that Spring takes into use from now on. */
  void observe(Consumer<RedCache<?, ?>> observer) {
    observers.add(observer);
  }

  /** Returns every cache there is now, including those that Spring has not used. */
  List<RedCache<?, ?>> redCaches() {
    List<RedCache<?, ?>> caches = new ArrayList<>();
    for (String name : manager.getCacheNames()) {
      if (manager.getCache(name) instanceof RedCache<?, ?> cache) {
        caches.add(cache);
      }
    }
    return caches;
  }

  /** Gives the template to a cache that settings declare too, unless it is in use already. */
  void createIfAbsent(String name) {
    try {
      manager.createCache(name, template);
    } catch (javax.cache.CacheException e) {
      if (manager.getCache(name) == null) {
        throw e;
      }
    }
  }

  @Override
  public void afterPropertiesSet() {
    manager.getCacheNames().forEach(this::createIfAbsent);
    super.afterPropertiesSet();
  }

  @Override
  protected @Nullable Cache getMissingCache(String name) {
    createIfAbsent(name);
    return super.getMissingCache(name);
  }

  @Override
  @SuppressWarnings("unchecked") // Spring treats every cache as one of objects.
  protected Cache decorateCache(Cache cache) {
    if (!(cache.getNativeCache() instanceof RedCache<?, ?> redCache)) {
      return super.decorateCache(cache);
    }
    observers.forEach(observer -> observer.accept(redCache));
    return super.decorateCache(
        new SpringCache((RedCache<Object, Object>) redCache, isAllowNullValues()));
  }
}

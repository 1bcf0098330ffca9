package io.redcache.spring;

import io.redcache.RedCache;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import javax.cache.CacheManager;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.cache.Cache;
import org.springframework.cache.jcache.JCacheCacheManager;

/**
 * Spring's view of the JCache manager. It creates a cache when an annotation first names it.
 *
 * <p>Caches that settings declare are left until every bean exists, so that a bean can create one
 * with a loader or types of its own, whether it is made before this manager or after.
 */
final class SpringCacheManager extends JCacheCacheManager implements SmartInitializingSingleton {
  private final CacheManager manager;
  private final CacheTemplate template;
  private final Set<String> initialNames = new CopyOnWriteArraySet<>();
  private final List<Consumer<RedCache<?, ?>>> observers = new CopyOnWriteArrayList<>();

  SpringCacheManager(CacheManager manager, CacheTemplate template) {
    super(manager);
    this.manager = manager;
    this.template = template;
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
      template.createIfAbsent(manager, name);
      if (manager.getCache(name) instanceof RedCache<?, ?> cache) {
        caches.add(cache);
      }
    }
    return caches;
  }

  @Override
  public void afterPropertiesSet() {
    manager.getCacheNames().forEach(initialNames::add);
  }

  /** Settings that contradict each other stop the application here, and not at a first call. */
  @Override
  public void afterSingletonsInstantiated() {
    initialNames.forEach(this::getCache);
  }

  @Override
  public Collection<String> getCacheNames() {
    Set<String> names = new TreeSet<>(initialNames);
    names.addAll(super.getCacheNames());
    return names;
  }

  @Override
  protected @Nullable Cache getMissingCache(String name) {
    template.createIfAbsent(manager, name);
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

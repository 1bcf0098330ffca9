package io.redcache.spring;

import io.redcache.RedCache;
import io.redcache.internal.jcache.Manager;
import io.redcache.spring.internal.StarterKeys;
import io.redcache.spring.internal.cache.SpringCache;
import io.redcache.spring.internal.cache.TransactionalCache;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.Cache;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Spring's view of the JCache manager. It creates a cache when an annotation first names it.
 *
 * <p>Caches that settings declare are left until every bean exists, so that a bean can create one
 * with a loader or types of its own, whether it is made before this manager or after.
 */
final class SpringCacheManager extends JCacheCacheManager
    implements EnvironmentAware, SmartInitializingSingleton {
  private static final String TRANSACTION_AWARE = StarterKeys.TRANSACTION_AWARE.name();

  private final CacheManager manager;
  private final CacheTemplate template;
  private final Set<String> initialNames = new CopyOnWriteArraySet<>();
  private final List<Consumer<RedCache<?, ?>>> observers = new CopyOnWriteArrayList<>();
  private volatile boolean started;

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
    started = true;
  }

  @Override
  public Collection<String> getCacheNames() {
    Set<String> names = new TreeSet<>(initialNames);
    names.addAll(super.getCacheNames());
    return names;
  }

  @Override
  public void setEnvironment(Environment environment) {
    if (Binder.get(environment).bind(TRANSACTION_AWARE, Boolean.class).orElse(false)) {
      if (!ClassUtils.isPresent(
          "org.springframework.transaction.TransactionManager", getClass().getClassLoader())) {
        throw new IllegalStateException(
            TRANSACTION_AWARE + " needs the dependency org.springframework:spring-tx");
      }
      setTransactionAware(true);
    }
  }

  @Override
  protected @Nullable Cache getMissingCache(String name) {
    if (!(manager instanceof Manager)) {
      template.createIfAbsent(manager, name);
      return super.getMissingCache(name);
    }
    SpringCache cache = adapt(name);
    try {
      cache.getNativeCache();
    } catch (CacheException e) {
      if (!started) {
        throw e;
      }
      // The store is down. Each use tries again, where Spring's error handler hears of the failure.
    }
    return cache;
  }

  @Override
  protected Cache decorateCache(Cache cache) {
    if (cache instanceof SpringCache own) {
      return own.isTransactionAware() ? new TransactionalCache(own) : own;
    }
    return cache.getNativeCache() instanceof RedCache<?, ?>
        ? decorateCache(adapt(cache.getName()))
        : super.decorateCache(cache);
  }

  private SpringCache adapt(String name) {
    return new SpringCache(name, () -> open(name), isAllowNullValues(), isTransactionAware());
  }

  private RedCache<Object, Object> open(String name) {
    template.createIfAbsent(manager, name);
    RedCache<Object, Object> cache = RedCache.of(manager.getCache(name));
    observers.forEach(observer -> observer.accept(cache));
    return cache;
  }
}

package io.redcache.internal.jcache;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Unwrap;
import io.redcache.internal.settings.Contradictions;
import io.redcache.internal.settings.Resolution;
import io.redcache.internal.settings.Settings;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.store.StoreStatus;
import io.redcache.internal.time.Background;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;

/**
 * The caches of one URI and class loader.
 *
 * <p>One lock orders creating, destroying and the start of closing, so no cache is created after
 * the manager has listed those it must close. Lookups take no lock, and neither does a cache that
 * closes itself.
 */
public final class Manager implements CacheManager {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  private final Managers owner;
  private final URI uri;
  private final ClassLoader classLoader;
  private final Properties properties;
  private final Settings settings;
  private final Background background;
  private final StoreFactory stores;
  private final Map<String, CacheFacade<?, ?>> caches = new ConcurrentHashMap<>();
  private final ReentrantLock lock = new ReentrantLock();
  private volatile boolean closed;

  Manager(Managers owner, URI uri, ClassLoader classLoader, Properties properties) {
    this.owner = owner;
    this.uri = uri;
    this.classLoader = classLoader;
    this.properties = properties;
    settings = Settings.load(uri, classLoader, properties);
    background = new Background(classLoader);
    try {
      stores =
          owner.newStores(
              new StoreFactory.Context(
                  uri,
                  classLoader,
                  settings.storeProperties(),
                  background,
                  settings.expectsOutages()));
    } catch (RuntimeException | Error e) {
      background.close();
      throw e;
    }
  }

  @Override
  public <K, V, C extends Configuration<K, V>> Cache<K, V> createCache(
      String name, C configuration) {
    check(name);
    Objects.requireNonNull(configuration, "The configuration must not be null");
    lock.lock();
    try {
      checkOpen();
      if (caches.containsKey(name)) {
        throw new CacheException(
            "Cache '" + name + "' already exists; use getCache, or destroy it first");
      }
      return create(name, complete(configuration));
    } finally {
      lock.unlock();
    }
  }

  @Override
  public <K, V> @Nullable Cache<K, V> getCache(String name, Class<K> keyType, Class<V> valueType) {
    check(name);
    Objects.requireNonNull(keyType, "The key type must not be null");
    Objects.requireNonNull(valueType, "The value type must not be null");
    CacheFacade<K, V> cache = find(name, keyType, valueType);
    if (cache != null) {
      Class<?> keys = cache.configuration().getKeyType();
      Class<?> values = cache.configuration().getValueType();
      if (!keys.equals(keyType) || !values.equals(valueType)) {
        throw new ClassCastException(
            "Cache '%s' maps %s to %s, not %s to %s; ask for those types, or for none"
                .formatted(
                    name,
                    keys.getName(),
                    values.getName(),
                    keyType.getName(),
                    valueType.getName()));
      }
    }
    return cache;
  }

  @Override
  @SuppressWarnings("unchecked") // The specification leaves the types to the caller.
  public <K, V> @Nullable Cache<K, V> getCache(String name) {
    check(name);
    return (Cache<K, V>) find(name, Object.class, Object.class);
  }

  @Override
  public Iterable<String> getCacheNames() {
    checkOpen();
    Set<String> names = new TreeSet<>(caches.keySet());
    names.addAll(settings.declaredCaches());
    return Collections.unmodifiableSet(names);
  }

  @Override
  public void destroyCache(String name) {
    check(name);
    lock.lock();
    try {
      checkOpen();
      CacheFacade<?, ?> cache = caches.get(name);
      if (cache != null) {
        cache.close();
      }
      stores.destroy(name);
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void enableManagement(String name, boolean enabled) {
    check(name);
    CacheFacade<?, ?> cache = find(name, Object.class, Object.class);
    if (cache != null) {
      cache.setManagementEnabled(enabled);
    }
  }

  @Override
  public void enableStatistics(String name, boolean enabled) {
    check(name);
    CacheFacade<?, ?> cache = find(name, Object.class, Object.class);
    if (cache != null) {
      cache.setStatisticsEnabled(enabled);
    }
  }

  @Override
  public void close() {
    lock.lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
    } finally {
      lock.unlock();
    }
    owner.forget(this);
    List.copyOf(caches.values()).forEach(cache -> closeQuietly(cache::close));
    closeQuietly(stores::close);
    background.close();
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public CachingProvider getCachingProvider() {
    return owner.provider();
  }

  @Override
  public URI getURI() {
    return uri;
  }

  @Override
  public ClassLoader getClassLoader() {
    return classLoader;
  }

  @Override
  public Properties getProperties() {
    return properties;
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return Unwrap.as(type, this);
  }

  /** Answers at once, even in an outage. */
  public StoreStatus status() {
    return stores.status();
  }

  /** Returns the caches by name, without creating those that are only declared. */
  public List<RedCache<?, ?>> openCaches() {
    return List.copyOf(new TreeMap<>(caches).values());
  }

  void forget(CacheFacade<?, ?> cache) {
    caches.remove(cache.getName(), cache);
  }

  /** A cache that the settings declare is created on first use, with the types asked for. */
  @SuppressWarnings("unchecked") // Callers check the types, or have none to check.
  private <K, V> @Nullable CacheFacade<K, V> find(
      String name, Class<K> keyType, Class<V> valueType) {
    CacheFacade<?, ?> cache = caches.get(name);
    if (cache == null && settings.declaredCaches().contains(name)) {
      lock.lock();
      try {
        checkOpen();
        cache = caches.get(name);
        if (cache == null) {
          cache = create(name, new RedCacheConfiguration<K, V>().setTypes(keyType, valueType));
        }
      } finally {
        lock.unlock();
      }
    }
    return (CacheFacade<K, V>) cache;
  }

  private <K, V> CacheFacade<K, V> create(String name, RedCacheConfiguration<K, V> fromCode) {
    Resolution<K, V> resolved = settings.resolve(name, fromCode);
    RedCacheConfiguration<K, V> configuration = resolved.configuration();
    Contradictions.check(name, configuration);
    Statistics statistics = new Statistics();
    Store<K, V> store = stores.create(name, configuration, statistics);
    CacheFacade<K, V> cache = null;
    try {
      cache =
          new CacheFacade<>(
              this,
              new CacheContext<>(name, configuration, store, statistics, background),
              resolved);
      cache.start();
    } catch (RuntimeException | Error e) {
      closeQuietly(cache == null ? store::close : cache::close);
      throw e;
    }
    caches.put(name, cache);
    return cache;
  }

  private static <K, V> RedCacheConfiguration<K, V> complete(Configuration<K, V> configuration) {
    if (configuration instanceof CompleteConfiguration<K, V> complete) {
      return new RedCacheConfiguration<>(complete);
    }
    RedCacheConfiguration<K, V> basic =
        new RedCacheConfiguration<K, V>()
            .setTypes(configuration.getKeyType(), configuration.getValueType());
    return configuration.isStoreByValue() ? basic : basic.setStoreByValue(false);
  }

  private void closeQuietly(Runnable close) {
    try {
      close.run();
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, "Closing part of cache manager '" + uri + "' failed", e);
    }
  }

  private void check(String name) {
    checkOpen();
    Objects.requireNonNull(name, "The cache name must not be null");
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException(
          "Cache manager '" + uri + "' is closed; get a new one from the provider");
    }
  }
}

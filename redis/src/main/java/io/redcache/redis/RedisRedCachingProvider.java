package io.redcache.redis;

import io.redcache.internal.jcache.Managers;
import io.redcache.redis.internal.server.RedisStores;
import java.net.URI;
import java.util.Properties;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.OptionalFeature;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;

/**
 * The JCache provider whose caches live in Redis or Valkey, with one refresher for all nodes.
 *
 * <pre>{@code
 * Properties settings = new Properties();
 * settings.setProperty("redcache.redis.uri", "redis://127.0.0.1:6379");
 * CacheManager manager =
 *     Caching.getCachingProvider("io.redcache.redis.RedisRedCachingProvider")
 *         .getCacheManager(null, null, settings);
 * }</pre>
 *
 * <p>The URI names one server, some nodes of a cluster, or, as {@code
 * redis-sentinel://host:26379#master}, the Sentinels. It has no default. Caches take a {@link
 * io.redcache.RedCacheConfiguration}, always store by value, and leave their size to the server's
 * {@code maxmemory}.
 */
public final class RedisRedCachingProvider implements CachingProvider {
  private static final URI DEFAULT_URI = URI.create("redcache-redis");

  private final Managers managers = new Managers(this, RedisStores::new);

  /** Creates a provider. Nothing connects until its first manager opens. */
  public RedisRedCachingProvider() {}

  @Override
  public CacheManager getCacheManager(
      @Nullable URI uri, @Nullable ClassLoader classLoader, @Nullable Properties properties) {
    if (uri != null && uri.toString().matches("(?i)(redis|valkey)[\\w-]*://.*")) {
      // A manager's URI is shown in JMX and in errors, and this one may hold a password.
      throw new CacheException(
          "A manager's URI is its name or its settings file; give the server as redcache.redis.uri");
    }
    return managers.open(uri, classLoader, properties);
  }

  @Override
  public CacheManager getCacheManager(@Nullable URI uri, @Nullable ClassLoader classLoader) {
    return getCacheManager(uri, classLoader, null);
  }

  @Override
  public CacheManager getCacheManager() {
    return managers.open(null, null, null);
  }

  @Override
  public ClassLoader getDefaultClassLoader() {
    return getClass().getClassLoader();
  }

  @Override
  public URI getDefaultURI() {
    return DEFAULT_URI;
  }

  @Override
  public Properties getDefaultProperties() {
    return new Properties();
  }

  @Override
  public boolean isSupported(OptionalFeature feature) {
    return false; // Store-by-reference is the only optional feature.
  }

  @Override
  public void close() {
    managers.closeAll();
  }

  @Override
  public void close(@Nullable ClassLoader classLoader) {
    managers.close(classLoader);
  }

  @Override
  public void close(@Nullable URI uri, @Nullable ClassLoader classLoader) {
    managers.close(uri, classLoader);
  }
}

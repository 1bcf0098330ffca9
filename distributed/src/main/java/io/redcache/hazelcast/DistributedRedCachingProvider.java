package io.redcache.hazelcast;

import io.redcache.hazelcast.internal.cluster.Connections;
import io.redcache.hazelcast.internal.store.HazelcastServer;
import io.redcache.internal.jcache.Managers;
import java.net.URI;
import java.util.Properties;
import javax.cache.CacheManager;
import javax.cache.configuration.OptionalFeature;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;

/**
 * The JCache provider whose caches live in a Hazelcast cluster, with one refresher for all nodes.
 *
 * <pre>{@code
 * Properties properties = new Properties();
 * properties.setProperty("redcache.cluster.name", "shop");
 * properties.setProperty("redcache.cluster.addresses", "10.0.0.1:5701, 10.0.0.2:5701");
 * CacheManager manager =
 *     Caching.getCachingProvider("io.redcache.hazelcast.DistributedRedCachingProvider")
 *         .getCacheManager(null, null, properties);
 * }</pre>
 *
 * <p>A manager uses one of these, and fails if it is given more than one:
 *
 * <ul>
 *   <li>your own member or client, as the property {@code hazelcast.instance.itself} or {@code
 *       hazelcast.instance.name}, which is never shut down;
 *   <li>a client of {@code redcache.cluster.name} at {@code redcache.cluster.addresses};
 *   <li>a Hazelcast XML or YAML file, as the manager's URI or {@code redcache.cluster.file};
 *   <li>with none of those, an embedded member on 127.0.0.1 that joins nobody.
 * </ul>
 *
 * <p>Caches take a {@link io.redcache.RedCacheConfiguration}, and always store by value.
 */
public final class DistributedRedCachingProvider implements CachingProvider {
  private static final URI DEFAULT_URI = URI.create("redcache-hazelcast");

  private final Connections connections = new Connections();
  private final Managers managers =
      new Managers(this, context -> HazelcastServer.newStoreFactory(context, connections));

  /** Creates a provider. Nothing starts until its first manager does. */
  public DistributedRedCachingProvider() {}

  @Override
  public CacheManager getCacheManager(
      @Nullable URI uri, @Nullable ClassLoader classLoader, @Nullable Properties properties) {
    return managers.open(uri, classLoader, properties);
  }

  @Override
  public CacheManager getCacheManager(@Nullable URI uri, @Nullable ClassLoader classLoader) {
    return managers.open(uri, classLoader, null);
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

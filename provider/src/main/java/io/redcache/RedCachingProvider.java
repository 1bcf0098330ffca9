package io.redcache;

import io.redcache.internal.jcache.Managers;
import io.redcache.internal.local.LocalStoreFactory;
import io.redcache.internal.settings.ManagerUri;
import io.redcache.internal.store.StoreFactory;
import java.net.URI;
import java.util.Properties;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.OptionalFeature;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;

/**
 * The provider of caches that live in this JVM. {@link javax.cache.Caching#getCachingProvider()}
 * finds it, or, beside other providers, {@code
 * getCachingProvider("io.redcache.RedCachingProvider")}.
 *
 * <p>A {@code file:}, {@code classpath:} or {@code jar:} URI names a manager's settings file. Any
 * other URI is just a name.
 */
public final class RedCachingProvider implements CachingProvider {
  private static final URI DEFAULT_URI = URI.create("redcache");

  private final Managers managers = new Managers(this, RedCachingProvider::localStores);

  /** Creates a provider that shares no manager with any other. */
  public RedCachingProvider() {}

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

  @Override
  public boolean isSupported(OptionalFeature feature) {
    return feature == OptionalFeature.STORE_BY_REFERENCE;
  }

  private static StoreFactory localStores(StoreFactory.Context context) {
    // Ignoring another provider's left-over file would silently make every cache eternal.
    if (ManagerUri.isHazelcastFile(context.uri())) {
      throw new CacheException(
          "RedCache reads its settings from a .properties file, not from " + context.uri());
    }
    return new LocalStoreFactory(context);
  }
}

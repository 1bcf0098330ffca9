package io.redcache.testing;

import io.redcache.RedCachingProvider;
import io.redcache.internal.local.LocalStoreFactory;
import io.redcache.internal.store.StoreFactory;
import io.redcache.testing.Backend.Feature;
import java.util.Properties;
import javax.cache.spi.CachingProvider;

/** The store in this JVM's heap. */
public final class LocalBackend implements Backend {
  @Override
  public CachingProvider newProvider() {
    return new RedCachingProvider();
  }

  @Override
  public Properties managerProperties() {
    return new Properties();
  }

  @Override
  public StoreFactory newStoreFactory(StoreFactory.Context context) {
    return new LocalStoreFactory(context);
  }

  @Override
  public boolean supports(Feature feature) {
    return true;
  }
}

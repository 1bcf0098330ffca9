package io.redcache.testing;

import io.redcache.internal.store.StoreFactory;
import java.util.Properties;
import javax.cache.spi.CachingProvider;

/**
 * The store that the suites tagged {@code contract} run against. The system property {@code
 * contract.backend} names a class with a public no-argument constructor, and the default is the
 * local store.
 */
public interface Backend {
  /** The one instance in this JVM, which may therefore own a server that the tests share. */
  Backend CURRENT =
      load(System.getProperty("contract.backend", "io.redcache.testing.LocalBackend"));

  /** A provider that shares no manager with any other. The caller closes it. */
  CachingProvider newProvider();

  /** What a manager, or a store factory's context, must be given to reach the store. */
  Properties managerProperties();

  /** The caller closes the factory. */
  StoreFactory newStoreFactory(StoreFactory.Context context);

  /** Whether the store has a feature that not every store has. */
  boolean supports(Feature feature);

  /** What a store may lack. */
  enum Feature {
    /** {@code setStoreByValue(false)}. */
    STORE_BY_REFERENCE,

    /** The size is within the limit once writes and a clean-up have returned. */
    EXACT_SIZE_LIMIT,

    /** Keys match by {@code equals}, even if their serialized forms differ. */
    KEYS_MATCH_BY_EQUALS,

    /** One clean-up reports every entry that is due on the injected clock, read or not. */
    PROMPT_RECLAIM
  }

  private static Backend load(String className) {
    try {
      return Class.forName(className).asSubclass(Backend.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot create the test backend " + className, e);
    }
  }
}

package io.redcache.internal.load;

import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/** How a load ended, for everyone who waited for it. */
public sealed interface Outcome {
  /** The loader answered, with this packed value or with none. */
  record Loaded(@Nullable Object packed) implements Outcome {}

  record Failed(CacheLoaderException failure) implements Outcome {}

  /** The load never ran, or ran on another node, so its callers must read the key again. */
  record ReadAgain() implements Outcome {}
}

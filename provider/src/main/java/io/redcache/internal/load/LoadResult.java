package io.redcache.internal.load;

import io.redcache.internal.context.CacheContext;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/** How a load ended, for those who waited for it. */
public sealed interface LoadResult {

  /** The loader answered, with this packed value or with none. */
  record Found(@Nullable Object packed) implements LoadResult {}

  /** The loader answered with a value that is not stored, so its callers get the object itself. */
  record Unstored(Object value) implements LoadResult {}

  record Failed(CacheLoaderException failure) implements LoadResult {}

  /** The load never ran, or ran on another node, so its callers must read the key again. */
  record ReadAgain() implements LoadResult {}

  /** A result that only the leader may have. Followers read the key again. */
  record LeaderOnly(LoadResult result) implements LoadResult {}

  /** The value of a result that is {@link Found} or {@link Unstored}. */
  @SuppressWarnings("unchecked") // The loader returned it.
  default <V> @Nullable V value(CacheContext<?, V> context) {
    return this instanceof Unstored unstored
        ? (V) unstored.value()
        : context.unpack(((Found) this).packed());
  }
}

package io.redcache.spring.internal.methods;

import io.redcache.spring.internal.cache.SpringCache;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperation;

/** One caching annotation as it stands for one call. Spring resolves and evaluates all of it. */
interface Operation {
  CacheOperation declared();

  List<SpringCache> caches();

  /** Evaluates {@code condition}, once. */
  boolean applies(@Nullable Object result);

  /** Evaluates {@code unless}. */
  boolean keeps(@Nullable Object result);

  Object key(@Nullable Object result);
}

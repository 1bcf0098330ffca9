package io.redcache.lab.bench;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import io.redcache.lab.cache.Providers;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** Who does the everyday {@link Work}: RedCache through JCache, or Caffeine through its own API. */
public enum Rival {
  STANDARD("RedCache"),
  FULL("RedCache, full"),
  CAFFEINE("Caffeine's own API");

  final String label;

  Rival(String label) {
    this.label = label;
  }

  /** Creates a cache, and returns the way to read it. Every key is its own value. */
  Function<Integer, @Nullable Object> open(Work work) {
    return this == CAFFEINE ? caffeine(work) : redCache(work);
  }

  private Function<Integer, @Nullable Object> redCache(Work work) {
    RedCacheConfiguration<Integer, Object> configuration =
        new RedCacheConfiguration<Integer, Object>()
            .setTypes(Integer.class, Object.class)
            .setStoreByValue(false)
            .setMaximumSize(Work.BOUND)
            .setProtection(this == FULL ? Protection.FULL : Protection.STANDARD)
            .setStatisticsEnabled(work == Work.STATISTICS);
    if (work == Work.IDLE_TIMEOUT) {
      configuration.setIdleTimeout(work.lifetime());
    } else {
      configuration.setTimeToLive(work.lifetime());
    }
    if (work == Work.READ_THROUGH) {
      configuration.setReadThrough(true).setCacheLoaderFactory(Identity::new);
    }
    Cache<Integer, Object> cache = Providers.create(Providers.redCache(), configuration);
    if (work == Work.READ_THROUGH) {
      return cache::get;
    }
    return key -> {
      Object value = cache.get(key);
      if (value == null) {
        cache.put(key, key);
      }
      return value;
    };
  }

  private static Function<Integer, @Nullable Object> caffeine(Work work) {
    Caffeine<Object, Object> builder = Caffeine.newBuilder().maximumSize(Work.BOUND);
    if (work == Work.STATISTICS) {
      builder.recordStats();
    }
    if (work == Work.IDLE_TIMEOUT) {
      builder.expireAfterAccess(work.lifetime());
    } else {
      builder.expireAfterWrite(work.lifetime());
    }
    if (work == Work.READ_THROUGH) {
      return builder.<Integer, Object>build(key -> key)::get;
    }
    var cache = builder.<Integer, Object>build();
    return key -> {
      Object value = cache.getIfPresent(key);
      if (value == null) {
        cache.put(key, key);
      }
      return value;
    };
  }

  private static final class Identity implements CacheLoader<Integer, Object> {
    @Override
    public Object load(Integer key) {
      return key;
    }

    @Override
    public Map<Integer, Object> loadAll(Iterable<? extends Integer> keys) {
      Map<Integer, Object> values = new HashMap<>();
      keys.forEach(key -> values.put(key, key));
      return values;
    }
  }
}

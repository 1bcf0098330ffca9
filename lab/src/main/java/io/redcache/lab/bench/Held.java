package io.redcache.lab.bench;

import io.redcache.lab.cache.Providers;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/** A live subject. The map and the caches pay the same one branch to be called. */
final class Held implements AutoCloseable {
  private final @Nullable Cache<Integer, Object> cache;
  private final ConcurrentHashMap<Integer, Object> map = new ConcurrentHashMap<>();

  Held(Subject subject, Spec spec) {
    cache = subject == Subject.MAP ? null : subject.create(spec);
  }

  @Nullable Object get(Integer key) {
    return cache == null ? map.get(key) : cache.get(key);
  }

  void put(Integer key, Object value) {
    if (cache == null) {
      map.put(key, value);
    } else {
      cache.put(key, value);
    }
  }

  void enableStatistics() {
    if (cache != null) {
      cache.getCacheManager().enableStatistics(cache.getName(), true);
    }
  }

  /** A subject that dropped entries would be measured on misses, or weighed too light. */
  void checkHolds(Integer[] keys) {
    for (Integer key : keys) {
      if (get(key) == null) {
        throw new IllegalStateException("Key " + key + " was lost, so the measurement is void");
      }
    }
  }

  long count() {
    long count = map.size();
    if (cache != null) {
      for (Cache.Entry<Integer, Object> unused : cache) {
        count++;
      }
    }
    return count;
  }

  @Override
  public void close() {
    if (cache != null) {
      Providers.destroy(cache);
    }
  }
}

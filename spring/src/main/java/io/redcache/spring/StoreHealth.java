package io.redcache.spring;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.internal.jcache.Manager;
import io.redcache.internal.settings.Implied;
import io.redcache.internal.store.StoreStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.cache.CacheManager;

/**
 * The state of a manager's store, from what is already known, so that a probe never waits.
 *
 * @param status {@code UP}; {@code DOWN} if calls fail; or {@code DEGRADED} if the store is lost
 *     and the application carries on, which Actuator leaves out when it sums up an application
 */
record StoreHealth(String status, Map<String, Object> details) {
  /** An application that handles errors has chosen what a failing cache does to its callers. */
  static StoreHealth of(CacheManager cacheManager, boolean handlesErrors) {
    if (!(cacheManager instanceof Manager manager)) {
      return new StoreHealth("UNKNOWN", Map.of());
    }
    StoreStatus store = manager.status();
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("store", store.kind());
    details.put("reachable", store.reachable());
    if (store.reachable()) {
      return new StoreHealth("UP", details);
    }
    List<String> failing =
        manager.openCaches().stream()
            .filter(cache -> !carriesOn(cache))
            .map(RedCache::getName)
            .toList();
    details.put("failingCaches", failing);
    return new StoreHealth(failing.isEmpty() || handlesErrors ? "DEGRADED" : "DOWN", details);
  }

  @SuppressWarnings("unchecked") // A class literal has no type arguments.
  private static boolean carriesOn(RedCache<?, ?> cache) {
    return Implied.loadsInOutage(
        cache.getName(), cache.getConfiguration(RedCacheConfiguration.class));
  }
}

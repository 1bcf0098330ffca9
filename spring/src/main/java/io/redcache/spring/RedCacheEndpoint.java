package io.redcache.spring;

import io.redcache.CacheInspection;
import io.redcache.KeyInspection;
import io.redcache.RedCache;
import io.redcache.RedCacheStatistics;
import io.redcache.internal.jcache.Manager;
import io.redcache.internal.management.ChangeText;
import io.redcache.internal.management.KeyText;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import javax.cache.CacheManager;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * {@code /actuator/redcache}. It answers in maps of plain values, which both Boots' JSON writers
 * and JMX show alike, and with null, which is a 404, for a cache that is not open.
 */
@Endpoint(id = "redcache", defaultAccess = Access.READ_ONLY)
final class RedCacheEndpoint {
  private final CacheManager manager;

  RedCacheEndpoint(CacheManager manager) {
    this.manager = manager;
  }

  @ReadOperation
  public Map<String, Object> caches() {
    Map<String, Object> caches = new LinkedHashMap<>();
    openCaches().forEach(cache -> caches.put(cache.getName(), describe(cache.inspect())));
    return Map.of("caches", caches);
  }

  @ReadOperation
  public @Nullable Map<String, Object> cache(@Selector String name) {
    return with(name, cache -> describe(cache.inspect()));
  }

  @ReadOperation
  public @Nullable Map<String, Object> key(@Selector String name, @Selector String key) {
    return with(name, cache -> describe(KeyText.inspect(cache, key)));
  }

  /** Applies settings such as {@code ttl=30s; mode=busy-lock}, all or none. */
  @WriteOperation
  public Map<String, Object> reconfigure(@Selector String name, String settings) {
    Map<String, Object> changed =
        with(
            name,
            cache -> {
              cache.reconfigure(ChangeText.parse(settings));
              return describe(cache.inspect());
            });
    if (changed == null) {
      throw refusal(
          "Cache '" + name + "' is not open"); // Null would be a 204, as if all were well.
    }
    return changed;
  }

  private @Nullable Map<String, Object> with(
      String name, Function<RedCache<?, ?>, Map<String, Object>> operation) {
    try {
      return openCaches().stream()
          .filter(cache -> cache.getName().equals(name))
          .findFirst()
          .map(operation)
          .orElse(null);
    } catch (IllegalArgumentException | UnsupportedOperationException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  private List<RedCache<?, ?>> openCaches() {
    return manager instanceof Manager ours ? ours.openCaches() : List.of();
  }

  private static Map<String, Object> describe(CacheInspection cache) {
    Map<String, Object> settings = new LinkedHashMap<>();
    cache
        .settings()
        .forEach(
            (key, setting) ->
                settings.put(
                    key,
                    new TreeMap<>(Map.of("value", setting.value(), "origin", setting.origin()))));
    Map<String, Object> counters = new TreeMap<>();
    for (Method getter : RedCacheStatistics.class.getMethods()) {
      counters.put(
          StringUtils.uncapitalize(getter.getName().substring("get".length())),
          ReflectionUtils.invokeMethod(getter, cache.statistics()));
    }
    Map<String, Object> description = new LinkedHashMap<>();
    description.put("store", cache.store());
    description.put("reachable", cache.reachable());
    description.put("settings", settings);
    description.put("counters", counters);
    return description;
  }

  private static Map<String, Object> describe(KeyInspection key) {
    Map<String, Object> description = new LinkedHashMap<>();
    description.put("phase", key.phase().name());
    key.age().ifPresent(age -> description.put("age", age.toString()));
    key.expiresIn().ifPresent(left -> description.put("expiresIn", left.toString()));
    key.lastLoadTime().ifPresent(time -> description.put("lastLoadTime", time.toString()));
    description.put("lease", key.lease().name());
    description.put("failures", key.failures());
    return description;
  }

  private static InvalidEndpointRequestException refusal(String reason) {
    return new InvalidEndpointRequestException(reason, reason);
  }
}

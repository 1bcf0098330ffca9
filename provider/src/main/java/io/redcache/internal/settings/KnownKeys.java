package io.redcache.internal.settings;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every key that is accepted: the provider's own, and those that the modules present declare. */
public final class KnownKeys {
  /** Release 1.0.0 accepted these without their module, so one file serves a cluster and a test. */
  private static final List<String> ALWAYS_ACCEPTED =
      List.of(
          "redcache.cluster.name",
          "redcache.cluster.addresses",
          "redcache.cluster.file",
          "redcache.cluster.timeout",
          "redcache.cluster.backups",
          "redcache.namespace",
          "redcache.near-cache.caches",
          "redcache.near-cache.max-age",
          "redcache.near-cache.max-size",
          "redcache.codec.keys",
          "redcache.codec.values",
          "redcache.codec.max-bytes",
          "redcache.codec.max-depth",
          "redcache.codec.filter");

  private final Map<String, Key<?>> managerKeys = new TreeMap<>();
  private final Map<String, Key<?>> cacheKeys = new LinkedHashMap<>();

  KnownKeys(List<DeclaredKeys> modules) {
    Arrays.stream(CacheKey.values()).forEach(key -> cacheKeys.put(key.word(), key.key()));
    for (DeclaredKeys module : modules) {
      module.managerKeys().forEach(key -> managerKeys.put(key.name(), key));
      module.cacheKeys().forEach(key -> cacheKeys.put(key.name(), key));
    }
  }

  /** Finds the modules beside the provider, and those that only a manager's class loader sees. */
  public static KnownKeys on(ClassLoader classLoader) {
    return new KnownKeys(
        Stream.of(DeclaredKeys.class.getClassLoader(), classLoader)
            .distinct()
            .filter(KnownKeys::sharesOurClasses)
            .flatMap(loader -> ServiceLoader.load(DeclaredKeys.class, loader).stream())
            .map(ServiceLoader.Provider::get)
            .toList());
  }

  /** The declared settings of a whole manager. */
  public List<Key<?>> managerKeys() {
    return List.copyOf(managerKeys.values());
  }

  /** The settings of one cache, the provider's first. */
  public List<Key<?>> cacheKeys() {
    return List.copyOf(cacheKeys.values());
  }

  /** Every whole key that is accepted for a manager. */
  public List<String> managerKeyNames() {
    return Stream.concat(ALWAYS_ACCEPTED.stream(), managerKeys.keySet().stream())
        .distinct()
        .toList();
  }

  /** Every last part that is accepted for a cache. */
  public List<String> cacheKeyNames() {
    return List.copyOf(cacheKeys.keySet());
  }

  boolean isManagerKey(String name) {
    return managerKeys.containsKey(name) || ALWAYS_ACCEPTED.contains(name);
  }

  Optional<Key<?>> cacheKey(String word) {
    return Optional.ofNullable(cacheKeys.get(word));
  }

  /** A loader with its own copy of the provider has modules that are of no use to this copy. */
  private static boolean sharesOurClasses(ClassLoader loader) {
    try {
      return Class.forName(DeclaredKeys.class.getName(), false, loader) == DeclaredKeys.class;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}

package io.redcache.internal.settings;

import static java.util.stream.Collectors.joining;

import io.redcache.RedCacheConfiguration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import javax.cache.CacheException;

/** The settings of one file or one set of properties, all checked when it is made. */
public final class Source {
  private final String name;
  private final Map<String, Object> ourKeys = new TreeMap<>();
  private final Map<CacheKey, String> defaults = new EnumMap<>(CacheKey.class);
  private final Map<String, Map<CacheKey, String>> caches = new TreeMap<>();

  /**
   * Parses the {@code redcache.} keys, and ignores the others.
   *
   * @param name where the properties came from, for messages
   * @throws CacheException naming the source, the first wrong key and what is accepted
   */
  public Source(String name, Properties properties) {
    this.name = name;
    flatten(properties)
        .forEach(
            (key, value) -> {
              if (key instanceof String text && Keys.isOurs(text)) {
                ourKeys.put(text, value);
              }
            });
    ourKeys.forEach((key, value) -> add(key, value.toString()));
  }

  /** Copies both the chain of defaults and values that are not strings; no one method does. */
  static Properties flatten(Properties properties) {
    Properties snapshot = (Properties) properties.clone();
    Properties flat = new Properties();
    snapshot.stringPropertyNames().forEach(key -> flat.put(key, snapshot.getProperty(key)));
    flat.putAll(snapshot);
    return flat;
  }

  /** {@return whether a key is one that a source must accept or refuse, and not ignore} */
  public static boolean isOurs(String key) {
    return Keys.isOurs(key);
  }

  /** {@return the keys that were not ignored, with their values as given} */
  public Map<String, Object> ourKeys() {
    return Collections.unmodifiableMap(ourKeys);
  }

  Set<String> declaredCaches() {
    return caches.keySet();
  }

  Map<CacheKey, RedCacheConfiguration<Object, Object>> defaults() {
    return parse(defaults);
  }

  Map<CacheKey, RedCacheConfiguration<Object, Object>> settingsOf(String cacheName) {
    return parse(caches.getOrDefault(cacheName, Map.of()));
  }

  private static Map<CacheKey, RedCacheConfiguration<Object, Object>> parse(
      Map<CacheKey, String> texts) {
    Map<CacheKey, RedCacheConfiguration<Object, Object>> parsed = new EnumMap<>(CacheKey.class);
    texts.forEach((setting, text) -> parsed.put(setting, setting.parse(text)));
    return parsed;
  }

  private void add(String key, String value) {
    if (key.equals(ClusterKey.NEAR_CACHES.key()) && TimestampsRegion.isListed(value)) {
      throw failure(key, TimestampsRegion.REASON + "; remove it, since a near cache can lag");
    }
    if (Keys.isClusterKey(key)) {
      return;
    }
    int lastDot = key.lastIndexOf('.');
    CacheKey setting = CacheKey.named(key.substring(lastDot + 1)).orElseThrow(() -> unknown(key));
    if (key.equals(Keys.DEFAULTS + setting.word())) {
      defaults.put(setting, checked(key, setting, value));
    } else if (key.startsWith(Keys.CACHES) && lastDot > Keys.CACHES.length()) {
      String cacheName = key.substring(Keys.CACHES.length(), lastDot);
      if (TimestampsRegion.isNamed(cacheName) && !TimestampsRegion.accepts(setting)) {
        throw failure(key, TimestampsRegion.REASON + "; remove this key");
      }
      caches
          .computeIfAbsent(cacheName, unused -> new EnumMap<>(CacheKey.class))
          .put(setting, checked(key, setting, value));
    } else {
      throw unknown(key);
    }
  }

  private String checked(String key, CacheKey setting, String value) {
    try {
      setting.parse(value);
      return value;
    } catch (IllegalArgumentException e) {
      String none = setting.acceptsNone() ? ", or none" : "";
      throw failure(key, "cannot use '" + Keys.shorten(value) + "'; " + e.getMessage() + none);
    }
  }

  private CacheException unknown(String key) {
    return failure(
        key,
        "unknown key; did you mean "
            + Keys.nearest(key)
            + "? The settings of a cache are "
            + Arrays.stream(CacheKey.values()).map(CacheKey::word).collect(joining(", ")));
  }

  private CacheException failure(String key, String problem) {
    return new CacheException(name + ": " + Keys.shorten(key) + ": " + problem);
  }
}

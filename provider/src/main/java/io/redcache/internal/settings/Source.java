package io.redcache.internal.settings;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** The settings of one file or one set of properties, all checked when it is made. */
public final class Source {
  private final String name;
  private final KnownKeys known;

  /** Answers for the keys that could not be listed. */
  private final Function<String, @Nullable String> unlisted;

  private final Map<String, Object> ourKeys = new TreeMap<>();
  private final Map<CacheKey, Choice> defaults = new EnumMap<>(CacheKey.class);
  private final Map<String, Map<CacheKey, Choice>> caches = new TreeMap<>();

  /**
   * Parses the {@code redcache.} keys, and ignores the others.
   *
   * @param name where the properties came from, for messages
   * @throws CacheException naming the source, the first wrong key and what is accepted
   */
  public Source(String name, Properties properties, KnownKeys known) {
    this(name, properties, known, key -> null);
  }

  private Source(
      String name,
      Properties properties,
      KnownKeys known,
      Function<String, @Nullable String> unlisted) {
    this.name = name;
    this.unlisted = unlisted;
    this.known = known;
    flatten(properties)
        .forEach(
            (key, value) -> {
              if (key instanceof String text && Keys.isOurs(text)) {
                ourKeys.put(text, value);
              }
            });
    ourKeys.forEach((key, value) -> add(key, value.toString()));
  }

  /** As the other constructor, with the keys of the modules beside the provider. */
  public Source(String name, Properties properties) {
    this(name, properties, KnownKeys.on(Source.class.getClassLoader()));
  }

  /**
   * A source that cannot list its keys. It is asked now for the defaults and the manager's keys,
   * and for a cache's own keys when that cache is created, so it declares no cache.
   */
  public static Source lookingUp(
      String name, Function<String, @Nullable String> values, KnownKeys known) {
    Stream<String> defaults = known.cacheKeyNames().stream().map(word -> Keys.DEFAULTS + word);
    return new Source(
        name,
        ask(values, Stream.concat(defaults, known.managerKeyNames().stream())),
        known,
        values);
  }

  private static Properties ask(Function<String, @Nullable String> values, Stream<String> keys) {
    Properties found = new Properties();
    keys.forEach(
        key -> Optional.ofNullable(values.apply(key)).ifPresent(value -> found.put(key, value)));
    return found;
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

  Map<CacheKey, Choice> defaults() {
    return Collections.unmodifiableMap(defaults);
  }

  Map<CacheKey, Choice> settingsOf(String cacheName) {
    Properties asked =
        ask(
            unlisted,
            known.cacheKeyNames().stream().map(word -> Keys.CACHES + cacheName + "." + word));
    for (String key : asked.stringPropertyNames()) {
      if (CacheKey.named(key.substring(key.lastIndexOf('.') + 1)).isEmpty()) {
        throw failure(
            key, "a store reads this key at start-up; move it to a source that can list its keys");
      }
    }
    Source holder = asked.isEmpty() ? this : new Source(name, asked, known);
    return Collections.unmodifiableMap(holder.caches.getOrDefault(cacheName, Map.of()));
  }

  private void add(String key, String value) {
    if (key.equals(TimestampsRegion.NEAR_CACHES) && TimestampsRegion.isListed(value)) {
      throw failure(key, TimestampsRegion.REASON + "; remove it, since a near cache can lag");
    }
    if (known.isManagerKey(key)) {
      return;
    }
    int lastDot = key.lastIndexOf('.');
    Key<?> setting = known.cacheKey(key.substring(lastDot + 1)).orElseThrow(() -> unknown(key));
    boolean isDefault = key.equals(Keys.DEFAULTS + setting.name());
    if (!isDefault && !(key.startsWith(Keys.CACHES) && lastDot > Keys.CACHES.length())) {
      throw unknown(key);
    }
    String cacheName = isDefault ? "" : key.substring(Keys.CACHES.length(), lastDot);
    Map<CacheKey, Choice> choices =
        isDefault
            ? defaults
            : caches.computeIfAbsent(cacheName, unused -> new EnumMap<>(CacheKey.class));
    Optional<CacheKey> ours = CacheKey.named(setting.name());
    try {
      if (ours.isPresent()) {
        ours.get().check(cacheName, value);
        choices.put(ours.get(), new Choice(value, name + ": " + key));
      } else {
        // A store reads its own keys later, but a mistake in one is found now.
        var unused = setting.type().parser().apply(value.strip());
      }
    } catch (IllegalArgumentException e) {
      throw failure(key, "cannot use '" + Keys.shorten(value) + "'; " + e.getMessage());
    }
  }

  private CacheException unknown(String key) {
    return failure(key, "unknown key; " + Keys.advice(key, known));
  }

  private CacheException failure(String key, String problem) {
    return new CacheException(name + ": " + Keys.shorten(key) + ": " + problem);
  }
}

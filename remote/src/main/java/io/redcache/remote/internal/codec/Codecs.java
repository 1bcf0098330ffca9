package io.redcache.remote.internal.codec;

import static io.redcache.remote.internal.settings.CodecKeys.CODEC;
import static io.redcache.remote.internal.settings.CodecKeys.CODEC_FILTER;
import static io.redcache.remote.internal.settings.CodecKeys.CODEC_KEYS;
import static io.redcache.remote.internal.settings.CodecKeys.CODEC_MAX_BYTES;
import static io.redcache.remote.internal.settings.CodecKeys.CODEC_MAX_DEPTH;
import static io.redcache.remote.internal.settings.CodecKeys.CODEC_VALUES;
import static io.redcache.remote.internal.settings.CodecKeys.JSON_PACKAGES;

import io.redcache.internal.settings.Key;
import io.redcache.remote.Codec;
import io.redcache.remote.internal.json.JsonCodec;
import java.io.ObjectInputFilter;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** One manager's codecs, as its settings choose them. */
public final class Codecs {
  private static final String SERIAL = "serial";
  private static final String JSON = "json";
  private static final Pattern PACKAGE = Pattern.compile("[^.*\\s]+(\\.[^.*\\s]+)*");

  private final Properties properties;
  private final ClassLoader classLoader;
  private final int maxBytes;
  private final int maxDepth;
  private final @Nullable ObjectInputFilter filter;
  private final List<String> jsonPackages;
  private final Codec keys;
  private final Codec values;

  /** The codecs for values by name, so that caches share one. */
  private final Map<String, Codec> named = new ConcurrentHashMap<>();

  public Codecs(Properties properties, ClassLoader classLoader) {
    this.properties = properties;
    this.classLoader = classLoader;
    maxBytes = CODEC_MAX_BYTES.get(properties);
    maxDepth = CODEC_MAX_DEPTH.get(properties);
    filter = CODEC_FILTER.parse(properties, Codecs::filter).orElse(null);
    jsonPackages = JSON_PACKAGES.parse(properties, Codecs::packages).orElse(List.of());
    keys = chosen(CODEC_KEYS, this::forKeys);
    values = chosen(CODEC_VALUES, this::forValues);
  }

  public <K> KeyPacker<K> keys(String cacheName, Class<K> type) {
    return new KeyPacker<>(
        new Conversion<>(cacheName, CODEC_KEYS.name(), keys, type, classLoader, maxBytes));
  }

  public <V> ValuePacker<V> values(String cacheName, Class<V> type) {
    Codec codec;
    try {
      codec = CODEC.findFor(cacheName, properties).map(this::forValues).orElse(values);
    } catch (IllegalArgumentException e) {
      throw new CacheException(
          "Cache '" + cacheName + "' cannot use its codec; " + e.getMessage(), e);
    }
    return new ValuePacker<>(
        new Conversion<>(cacheName, CODEC_VALUES.name(), codec, type, classLoader, maxBytes));
  }

  private Codec chosen(Key<String> key, Function<String, Codec> byName) {
    return properties.get(key.name()) instanceof Codec codec
        ? codec
        : key.parse(properties, byName).orElseGet(() -> byName.apply(SERIAL));
  }

  private Codec forKeys(String name) {
    if (name.equals(JSON)) {
      throw new IllegalArgumentException("expected a class, since equal keys can differ as JSON");
    }
    return name.equals(SERIAL) ? new SerialCodec(true, maxDepth, filter) : instantiate(name);
  }

  private Codec forValues(String name) {
    return named.computeIfAbsent(
        name,
        unused ->
            switch (name) {
              case SERIAL -> new SerialCodec(false, maxDepth, filter);
              case JSON -> JsonCodec.create(jsonPackages, classLoader);
              default -> instantiate(name);
            });
  }

  private static List<String> packages(String text) {
    List<String> packages = JSON_PACKAGES.type().parser().apply(text);
    if (!packages.stream().allMatch(PACKAGE.asMatchPredicate())) {
      throw new IllegalArgumentException("expected packages such as com.shop, with no wildcard");
    }
    return packages;
  }

  private Codec instantiate(String className) {
    try {
      return Class.forName(className, false, classLoader)
          .asSubclass(Codec.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new IllegalArgumentException(
          "expected serial, json, or a public class that implements io.redcache.remote.Codec and has a public"
              + " no-argument constructor ("
              + e
              + ")",
          e);
    }
  }

  private static ObjectInputFilter filter(String patterns) {
    // The JDK takes a space as part of the pattern, so "a.*; !*" would reject nothing.
    String compact = patterns.replaceAll("[\\s\\h]", "");
    if (compact.contains(",")) {
      throw new IllegalArgumentException("expected patterns with semicolons between them");
    }
    try {
      return ObjectInputFilter.Config.createFilter(compact);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "expected patterns such as com.shop.*;java.base/*;!* (" + e.getMessage() + ")", e);
    }
  }
}

package io.redcache.remote.internal.codec;

import static io.redcache.internal.settings.ClusterKey.CODEC_FILTER;
import static io.redcache.internal.settings.ClusterKey.CODEC_KEYS;
import static io.redcache.internal.settings.ClusterKey.CODEC_MAX_BYTES;
import static io.redcache.internal.settings.ClusterKey.CODEC_MAX_DEPTH;
import static io.redcache.internal.settings.ClusterKey.CODEC_VALUES;

import io.redcache.internal.settings.ClusterKey;
import io.redcache.internal.settings.Values;
import io.redcache.remote.Codec;
import java.io.ObjectInputFilter;
import java.util.Optional;
import java.util.Properties;

/** One manager's codecs, as its settings choose them. */
public final class Codecs {
  private static final int DEFAULT_MAX_BYTES = 16 << 20;
  private static final int HIGHEST_MAX_BYTES = 1 << 30;
  private static final int DEFAULT_MAX_DEPTH = 64;
  private static final int HIGHEST_MAX_DEPTH = 10_000;

  private final Codec keys;
  private final Codec values;
  private final long maxBytes;
  private final ClassLoader classLoader;

  public Codecs(Properties properties, ClassLoader classLoader) {
    this.classLoader = classLoader;
    maxBytes =
        CODEC_MAX_BYTES
            .parse(properties, text -> Values.number(text, 1, HIGHEST_MAX_BYTES))
            .orElse((long) DEFAULT_MAX_BYTES);
    int maxDepth =
        CODEC_MAX_DEPTH
            .parse(properties, text -> (int) Values.number(text, 1, HIGHEST_MAX_DEPTH))
            .orElse(DEFAULT_MAX_DEPTH);
    ObjectInputFilter filter = CODEC_FILTER.parse(properties, Codecs::filter).orElse(null);
    keys = chosen(CODEC_KEYS, properties).orElse(new SerialCodec(true, maxDepth, filter));
    values = chosen(CODEC_VALUES, properties).orElse(new SerialCodec(false, maxDepth, filter));
  }

  public <K> KeyPacker<K> keys(String cacheName, Class<K> type) {
    return new KeyPacker<>(
        new Conversion<>(cacheName, CODEC_KEYS, keys, type, classLoader, maxBytes));
  }

  public <V> ValuePacker<V> values(String cacheName, Class<V> type) {
    return new ValuePacker<>(
        new Conversion<>(cacheName, CODEC_VALUES, values, type, classLoader, maxBytes));
  }

  private Optional<Codec> chosen(ClusterKey key, Properties properties) {
    return properties.get(key.key()) instanceof Codec codec
        ? Optional.of(codec)
        : key.parse(properties, this::instantiate);
  }

  private Codec instantiate(String className) {
    try {
      return Class.forName(className, false, classLoader)
          .asSubclass(Codec.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new IllegalArgumentException(
          "expected a public class that implements io.redcache.remote.Codec and has a public"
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

package io.redcache.remote.internal.settings;

import io.redcache.internal.settings.DeclaredKeys;
import io.redcache.internal.settings.Key;
import io.redcache.internal.settings.ValueType;
import java.util.List;

/** The settings that say how a shared store encodes keys and values. */
public final class CodecKeys implements DeclaredKeys {
  public static final Key<String> CODEC_KEYS =
      Key.of("redcache.codec.keys", ValueType.TEXT, "Class of the codec for keys.");
  public static final Key<String> CODEC_VALUES =
      Key.of(
              "redcache.codec.values",
              ValueType.TEXT,
              "Codec for values: serial, json or the name of a class.")
          .withDefault("serial");

  public static final Key<String> CODEC =
      Key.of(
          "codec",
          ValueType.TEXT,
          "Codec for this cache's values in a shared store: serial, json or the name of a class. Unset, redcache.codec.values applies.");

  public static final Key<List<String>> JSON_PACKAGES =
      Key.of(
          "redcache.codec.json.packages",
          ValueType.LIST,
          "Packages whose classes the JSON codec may instantiate, with their subpackages. In Spring Boot, the application's by default.");
  public static final Key<Integer> CODEC_MAX_BYTES =
      Key.of(
              "redcache.codec.max-bytes",
              ValueType.number(1, 1 << 30),
              "Size of the largest encoded key or value.")
          .withDefault("16777216");
  public static final Key<Integer> CODEC_MAX_DEPTH =
      Key.of(
              "redcache.codec.max-depth",
              ValueType.number(1, 10_000),
              "How deep a serialized object may be nested.")
          .withDefault("64");
  public static final Key<String> CODEC_FILTER =
      Key.of(
          "redcache.codec.filter",
          ValueType.TEXT,
          "Classes that may be deserialized, as an ObjectInputFilter pattern.");

  @Override
  public List<Key<?>> managerKeys() {
    return List.of(
        CODEC_KEYS, CODEC_VALUES, CODEC_MAX_BYTES, CODEC_MAX_DEPTH, CODEC_FILTER, JSON_PACKAGES);
  }

  @Override
  public List<Key<?>> cacheKeys() {
    return List.of(CODEC);
  }
}

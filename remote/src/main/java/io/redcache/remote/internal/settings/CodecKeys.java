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
      Key.of("redcache.codec.values", ValueType.TEXT, "Class of the codec for values.");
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
    return List.of(CODEC_KEYS, CODEC_VALUES, CODEC_MAX_BYTES, CODEC_MAX_DEPTH, CODEC_FILTER);
  }
}

package io.redcache.internal.local;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that an entry takes, for a budget in bytes. */
final class Bytes {
  /** The node, the entry, and their places in the table and in eviction. */
  private static final int ENTRY = 96;

  private static final int ARRAY = 16;
  private static final int OBJECT = 24;

  /** A key whose size is not known. */
  private static final int OTHER_KEY = 64;

  private static final char LAST_NARROW_CHARACTER = 0xFF;

  /** What Spring stores for null: one shared object. */
  private static final String SPRING_NULL = "org.springframework.cache.support.NullValue";

  private Bytes() {}

  /** Whether the size of a value is known although it is stored by reference. */
  static boolean isKnown(Object value) {
    return value instanceof String
        || value instanceof byte[]
        || value.getClass().getName().equals(SPRING_NULL);
  }

  /**
   * Weighs an entry.
   *
   * @param packed null for a cached absence
   */
  static int of(Object key, @Nullable Object packed, boolean byValue) {
    long bytes =
        ENTRY + of(key, byValue, OTHER_KEY) + (packed == null ? 0 : of(packed, byValue, 0));
    return (int) Math.min(bytes, Integer.MAX_VALUE);
  }

  private static long of(Object object, boolean serializable, int otherwise) {
    if (object instanceof String text) {
      return OBJECT + ARRAY + (long) text.length() * (isNarrow(text) ? 1 : 2);
    } else if (object instanceof byte[] bytes) {
      return ARRAY + (long) bytes.length;
    } else if (object instanceof Serialized serialized) {
      return 2L * OBJECT + ARRAY + serialized.length();
    } else if (object instanceof Integer || object instanceof Long || object instanceof Enum) {
      return OBJECT;
    }
    try {
      return serializable ? (long) OBJECT + Serialized.of(object).length() : otherwise;
    } catch (IOException e) {
      return otherwise;
    }
  }

  private static boolean isNarrow(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > LAST_NARROW_CHARACTER) {
        return false;
      }
    }
    return true;
  }
}

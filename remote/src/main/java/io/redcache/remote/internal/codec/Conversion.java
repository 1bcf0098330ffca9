package io.redcache.remote.internal.codec;

import static io.redcache.internal.settings.ClusterKey.CODEC_MAX_BYTES;

import io.redcache.internal.settings.ClusterKey;
import io.redcache.remote.Codec;
import java.io.IOException;
import java.io.NotSerializableException;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * A codec as one cache uses it for its keys or its values: within the size limit, for one type, and
 * with failures that name the cache and the remedy.
 *
 * @param setting the key that replaces the codec
 */
record Conversion<T>(
    String cacheName,
    ClusterKey setting,
    Codec codec,
    Class<T> type,
    ClassLoader classLoader,
    long maxBytes) {

  byte[] encode(T object) {
    try {
      return withinLimit(codec.encode(object));
    } catch (NotSerializableException e) {
      throw refusal(
          object,
          e.getMessage()
              + " is not serializable. Make it so, or set "
              + setting.key()
              + "; setStoreByValue(false) works only with the local provider",
          e);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw refusal(object, reason(e), e);
    }
  }

  T decode(byte[] bytes) throws IOException {
    Object object;
    try {
      object = codec.decode(withinLimit(bytes), type, classLoader);
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      throw new IOException(e.toString(), e);
    }
    if (!type.isInstance(object)) {
      String found = object == null ? "null" : "a " + object.getClass().getName();
      throw new IOException("it holds " + found + ", and the cache takes " + type.getName());
    }
    return type.cast(object);
  }

  /** Decodes what this JVM has encoded or decoded before. */
  T decodeAgain(byte[] bytes) {
    try {
      return decode(bytes);
    } catch (IOException e) {
      throw new CacheException(
          "Cache '" + cacheName + "' cannot decode an object: " + reason(e), e);
    }
  }

  /** Decodes a Java stream that is about to be stored, which the limits or filter may reject. */
  @Nullable T readBack(T object, byte[] bytes) {
    try {
      return codec instanceof SerialCodec && SerialCodec.isStream(bytes) ? decode(bytes) : null;
    } catch (IOException e) {
      throw refusal(object, "it could not be read back, as " + e.getMessage(), e);
    }
  }

  private CacheException refusal(T object, String reason, Throwable cause) {
    return new CacheException(
        "Cache '" + cacheName + "' cannot store a " + object.getClass().getName() + ": " + reason,
        cause);
  }

  private byte[] withinLimit(byte[] bytes) throws IOException {
    if (bytes.length > maxBytes) {
      throw new IOException(
          "it takes %d bytes, and %s is %d"
              .formatted(bytes.length, CODEC_MAX_BYTES.key(), maxBytes));
    }
    return bytes;
  }

  private static String reason(Throwable e) {
    return e instanceof IOException && e.getMessage() != null ? e.getMessage() : e.toString();
  }
}

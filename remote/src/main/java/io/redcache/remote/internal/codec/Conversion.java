package io.redcache.remote.internal.codec;

import static io.redcache.remote.internal.settings.CodecKeys.CODEC_MAX_BYTES;

import io.redcache.internal.store.TooLargeException;
import io.redcache.remote.Codec;
import io.redcache.remote.internal.json.JsonCodec;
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
    String setting,
    Codec codec,
    Class<T> type,
    ClassLoader classLoader,
    long maxBytes) {

  byte[] encode(T object) {
    byte[] bytes = encodeAnySize(object);
    if (bytes.length > maxBytes) {
      throw new TooLargeException(cannotStore(object, excess(bytes)));
    }
    return bytes;
  }

  private byte[] encodeAnySize(T object) {
    try {
      return codec.encode(object);
    } catch (NotSerializableException e) {
      throw refusal(
          object,
          e.getMessage()
              + " is not serializable. Make it so, or set "
              + setting
              + "; setStoreByValue(false) works only with the local provider",
          e);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw refusal(object, reason(e), e);
    }
  }

  T decode(byte[] bytes) throws IOException {
    if (bytes.length > maxBytes) {
      throw new IOException(excess(bytes));
    }
    Object object;
    try {
      object = codec.decode(bytes, type, classLoader);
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

  /** Whether these are bytes of Java serialization. */
  boolean isStream(byte[] bytes) {
    return codec instanceof SerialCodec && SerialCodec.isStream(bytes);
  }

  /** Decodes what is about to be stored, where a codec of ours may write what it will not read. */
  @Nullable T readBack(T object, byte[] bytes) {
    try {
      return isStream(bytes) || codec instanceof JsonCodec ? decode(bytes) : null;
    } catch (IOException e) {
      throw refusal(object, "it could not be read back, as " + e.getMessage(), e);
    }
  }

  CacheException refusal(T object, String reason, @Nullable Throwable cause) {
    return new CacheException(cannotStore(object, reason), cause);
  }

  private String cannotStore(T object, String reason) {
    return "Cache '"
        + cacheName
        + "' cannot store a "
        + object.getClass().getName()
        + ": "
        + reason;
  }

  private String excess(byte[] bytes) {
    return "it takes %d bytes, and %s is %d"
        .formatted(bytes.length, CODEC_MAX_BYTES.name(), maxBytes);
  }

  private static String reason(Throwable e) {
    return e instanceof IOException && e.getMessage() != null ? e.getMessage() : e.toString();
  }
}

package io.redcache.remote;

import java.io.IOException;

/**
 * Turns keys or values into the bytes that a shared store keeps, in place of Java serialization.
 *
 * <p>Set {@code redcache.codec.keys} or {@code redcache.codec.values} to the name of a class with a
 * public no-argument constructor, or put an instance under that key in the manager's properties.
 * Every node must use the same codec, and many threads call it at once.
 *
 * <p>The store matches keys by their bytes, so a key codec must give equal keys equal bytes, and
 * different keys different bytes, in every JVM.
 */
public interface Codec {
  /**
   * Encodes a key or a value.
   *
   * @param object what to encode
   * @return a new array, which the cache keeps
   * @throws IOException if the object cannot be encoded; the operation fails and changes nothing
   */
  byte[] encode(Object object) throws IOException;

  /**
   * Decodes a key or a value. Anyone who can reach the store may have written the bytes.
   *
   * @param bytes what {@link #encode} returned; do not change or keep the array
   * @param type the cache's key or value type, which is {@code Object} for an untyped cache
   * @param classLoader the manager's class loader
   * @return a new object of that type
   * @throws IOException if the bytes cannot be decoded; the entry counts as unreadable, and absent
   */
  Object decode(byte[] bytes, Class<?> type, ClassLoader classLoader) throws IOException;
}

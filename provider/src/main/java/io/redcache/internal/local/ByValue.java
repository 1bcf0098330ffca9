package io.redcache.internal.local;

import io.redcache.internal.store.Packer;
import java.io.IOException;
import java.io.NotSerializableException;
import javax.cache.CacheException;

/** Stores copies, except of objects that cannot change. */
final class ByValue<T> implements Packer<T> {
  private final String cacheName;
  private final boolean forKeys;

  private ByValue(String cacheName, boolean forKeys) {
    this.cacheName = cacheName;
    this.forKeys = forKeys;
  }

  static <K> Packer<K> forKeys(String cacheName) {
    return new ByValue<>(cacheName, true);
  }

  static <V> Packer<V> forValues(String cacheName) {
    return new ByValue<>(cacheName, false);
  }

  @Override
  public Object pack(T object) {
    if (Immutables.includes(object)) {
      return object;
    }
    if (object instanceof byte[] bytes) {
      return bytes.clone();
    }
    try {
      return Serialized.of(object);
    } catch (NotSerializableException e) {
      throw refusal(object, e.getMessage() + " is not Serializable. Make it so", e);
    } catch (IOException e) {
      throw refusal(object, "serializing it failed. Correct that", e);
    }
  }

  @Override
  @SuppressWarnings("unchecked") // It came from pack.
  public T unpack(Object packed) {
    if (packed instanceof Serialized serialized) {
      return (T) read(serialized);
    }
    return (T) (packed instanceof byte[] bytes ? bytes.clone() : packed);
  }

  @Override
  public T copy(T object) {
    T copy = unpack(pack(object));
    if (forKeys
        && copy != object
        && !(copy.equals(object) && copy.hashCode() == object.hashCode())) {
      throw new CacheException(
          message(
              object,
              "its copy is not equal to it, and would never be found. Give it equals and hashCode"));
    }
    return copy;
  }

  private Object read(Serialized serialized) {
    try {
      return serialized.read();
    } catch (IOException | ClassNotFoundException e) {
      throw new CacheException(
          "Cache '%s' stores by value, and cannot deserialize its copy: %s. Correct that, or call setStoreByValue(false)"
              .formatted(cacheName, e),
          e);
    }
  }

  private CacheException refusal(T object, String reason, IOException cause) {
    return new CacheException(message(object, reason), cause);
  }

  private String message(T object, String reason) {
    return "Cache '%s' stores by value, and cannot copy a %s of %s: %s, or call setStoreByValue(false)"
        .formatted(cacheName, forKeys ? "key" : "value", object.getClass().getTypeName(), reason);
  }
}

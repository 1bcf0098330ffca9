package io.redcache.internal.store;

/** Converts between the objects that users hold and the form in which a store keeps them. */
public interface Packer<T> {
  /**
   * Returns the stored form. Unless the cache stores by reference, later changes to the object do
   * not reach it.
   *
   * @throws javax.cache.CacheException if the object cannot be stored
   */
  Object pack(T object);

  /** Returns an object that the caller may keep and, unless stored by reference, change. */
  T unpack(Object packed);

  default T copy(T object) {
    return unpack(pack(object));
  }
}

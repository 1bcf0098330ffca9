package io.redcache.internal.local;

import io.redcache.internal.store.Packer;
import java.io.IOException;

/**
 * Stores the caller's own objects, except for the results of Hibernate's cached queries. Hibernate
 * builds entities from the very arrays and dates in those, so an edit to an entity would reach the
 * cache, even if it was rolled back.
 */
final class ByReference<T> implements Packer<T> {
  private static final String QUERY_RESULT =
      "org.hibernate.cache.internal.QueryResultsCacheImpl$CacheItem";

  private final Packer<T> copies;

  /** Spares other caches' hits a look at the value. Storing a copy publishes this too. */
  private boolean holdsCopies;

  ByReference(String cacheName) {
    copies = ByValue.forValues(cacheName);
  }

  @Override
  public Object pack(T object) {
    if (!object.getClass().getName().equals(QUERY_RESULT)) {
      return object;
    }
    holdsCopies = true;
    try {
      return Serialized.of(object);
    } catch (IOException e) {
      return object; // It cannot be copied, and the user chose a store that accepts such values.
    }
  }

  @Override
  @SuppressWarnings("unchecked") // It came from pack.
  public T unpack(Object packed) {
    return holdsCopies && packed instanceof Serialized ? copies.unpack(packed) : (T) packed;
  }
}

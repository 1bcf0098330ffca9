package io.redcache.internal.context;

import javax.cache.Cache;

/** An entry as iterators and writers hand it out. */
public record KeyAndValue<K, V>(K key, V value) implements Cache.Entry<K, V> {
  @Override
  public K getKey() {
    return key;
  }

  @Override
  public V getValue() {
    return value;
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return Unwrap.as(type, this);
  }
}

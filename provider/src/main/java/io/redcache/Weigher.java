package io.redcache;

import java.io.Serializable;

/**
 * Measures entries against {@linkplain RedCacheConfiguration#setMaximumWeight a budget}.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
@FunctionalInterface
public interface Weigher<K, V> extends Serializable {
  /**
   * Weighs an entry when it is written or loaded.
   *
   * @param key the entry's key
   * @param value the value being stored
   * @return zero or more, in the budget's units. Zero counts as one, so that the number of entries
   *     is bounded too. If this throws or is negative, that is logged and the entry is not kept.
   */
  int weigh(K key, V value);
}

package io.redcache;

import java.io.Serializable;

/**
 * Gives single entries their own threshold, lifetime or stale bound.
 *
 * <pre>{@code
 * configuration.setEntryPolicy((key, value) -> key.startsWith("login:")
 *     ? EntrySettings.defaults().withDropThreshold(1)
 *     : EntrySettings.defaults());
 * }</pre>
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
@FunctionalInterface
public interface EntryPolicy<K, V> extends Serializable {
  /**
   * Chooses an entry's settings, once for each write or load. If this throws, the failure is logged
   * and the cache's settings apply.
   *
   * @param key the entry's key
   * @param value the value being stored
   * @return what differs from the cache's settings
   */
  EntrySettings settingsFor(K key, V value);
}

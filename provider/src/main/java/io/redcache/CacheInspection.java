package io.redcache;

import java.util.Map;

/**
 * What {@link RedCache#inspect()} saw of a cache. Later releases may add components, so do not
 * create one.
 *
 * @param name the cache's name
 * @param store the kind of store, such as {@code local}
 * @param reachable whether the store was answering when it was last heard of
 * @param settings the settings in force, by their keys, such as {@code ttl}
 * @param statistics a snapshot of the counters
 */
public record CacheInspection(
    String name,
    String store,
    boolean reachable,
    Map<String, Setting> settings,
    RedCacheStatistics statistics) {

  /**
   * One setting in force.
   *
   * @param value as it would be written in a file, or {@code unset} where the default is a rule and
   *     not a value
   * @param origin {@code default}, {@code code}, {@code reconfigure}, {@code protection=full}, or
   *     the source and key that set it
   */
  public record Setting(String value, String origin) {}
}

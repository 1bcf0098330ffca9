package io.redcache.remote.internal.settings;

import io.redcache.internal.settings.DeclaredKeys;
import io.redcache.internal.settings.Key;
import io.redcache.internal.settings.ValueType;
import java.time.Duration;
import java.util.List;

/** The settings of any shared store. */
public final class RemoteKeys implements DeclaredKeys {
  public static final Key<String> NAMESPACE =
      Key.of(
          "redcache.namespace",
          ValueType.TEXT,
          "Nodes share a cache if its namespace and name match. Unset, it is the manager's URI, or `default` if that is a file.");
  public static final Key<List<String>> NEAR_CACHES =
      Key.of(
          "redcache.near-cache.caches",
          ValueType.LIST,
          "Names of the caches that have a near cache.");
  public static final Key<Duration> NEAR_MAX_AGE =
      Key.of(
              "redcache.near-cache.max-age",
              ValueType.DURATION,
              "How long a near cache serves a copy.")
          .withDefault("1s");
  public static final Key<Integer> NEAR_MAX_SIZE =
      Key.of(
              "redcache.near-cache.max-size",
              ValueType.COUNT,
              "Number of copies that each near cache keeps.")
          .withDefault("10000");

  @Override
  public List<Key<?>> managerKeys() {
    return List.of(NAMESPACE, NEAR_CACHES, NEAR_MAX_AGE, NEAR_MAX_SIZE);
  }
}

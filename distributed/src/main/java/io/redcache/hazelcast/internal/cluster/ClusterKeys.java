package io.redcache.hazelcast.internal.cluster;

import io.redcache.internal.settings.DeclaredKeys;
import io.redcache.internal.settings.Key;
import io.redcache.internal.settings.ValueType;
import java.time.Duration;
import java.util.List;

/** The settings that only Hazelcast has. */
public final class ClusterKeys implements DeclaredKeys {
  public static final Key<String> NAME =
      Key.of(
          "redcache.cluster.name",
          ValueType.TEXT,
          "Name of the Hazelcast cluster to join as a client.");
  public static final Key<List<String>> ADDRESSES =
      Key.of(
          "redcache.cluster.addresses",
          ValueType.LIST,
          "Addresses of some of the cluster's members, as host:port.");
  public static final Key<String> FILE =
      Key.of(
          "redcache.cluster.file",
          ValueType.TEXT,
          "Hazelcast XML or YAML file that describes a member or a client.");
  public static final Key<Duration> TIMEOUT =
      Key.of(
              "redcache.cluster.timeout",
              ValueType.duration("1s", "1h"),
              "How long the cluster may stay silent before a call fails. Unset, it is 3s if a cache's settings ask to load in an outage.")
          .withDefault("10s");
  public static final Key<Integer> BACKUPS =
      Key.of(
          "redcache.cluster.backups",
          ValueType.number(0, 6),
          "Number of other members that keep a copy of each entry. Unset, the members decide.");

  @Override
  public List<Key<?>> managerKeys() {
    return List.of(NAME, ADDRESSES, FILE, TIMEOUT, BACKUPS);
  }
}

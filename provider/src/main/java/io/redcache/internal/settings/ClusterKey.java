package io.redcache.internal.settings;

import java.util.Optional;
import java.util.Properties;

/**
 * The settings of a whole manager, which the distributed provider reads. They are listed here so
 * that a misspelt one fails like any other key.
 */
public enum ClusterKey {
  /** The name of the cluster to join as a client. */
  NAME("redcache.cluster.name"),

  /** The addresses of its members. */
  ADDRESSES("redcache.cluster.addresses"),

  /** What keeps one application's caches apart from another's. */
  NAMESPACE("redcache.namespace");

  private final String key;

  ClusterKey(String key) {
    this.key = key;
  }

  /** {@return the key as it is written} */
  public String key() {
    return key;
  }

  /** {@return the value without the spaces around it, if the key is set} */
  public Optional<String> find(Properties properties) {
    return Optional.ofNullable(properties.get(key)).map(value -> value.toString().strip());
  }
}

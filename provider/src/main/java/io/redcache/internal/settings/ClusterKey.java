package io.redcache.internal.settings;

import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import javax.cache.CacheException;

/**
 * The settings of a whole manager, which the distributed provider reads. They are listed here so
 * that a misspelt one fails like any other key.
 */
public enum ClusterKey {
  /** The name of the cluster to join as a client. */
  NAME("redcache.cluster.name"),

  /** The addresses of its members. */
  ADDRESSES("redcache.cluster.addresses"),

  /** A Hazelcast XML or YAML file that describes a member or a client. */
  FILE("redcache.cluster.file"),

  /** How long the cluster may stay silent before a call fails. */
  TIMEOUT("redcache.cluster.timeout"),

  /** How many other members keep a copy of each entry. */
  BACKUPS("redcache.cluster.backups"),

  /** What keeps one application's caches apart from another's. */
  NAMESPACE("redcache.namespace"),

  /** The names of the caches that have a near cache. */
  NEAR_CACHES("redcache.near-cache.caches"),

  /** How long a near cache serves a copy, which is how stale it can be. */
  NEAR_MAX_AGE("redcache.near-cache.max-age"),

  /** How many copies each near cache keeps. */
  NEAR_MAX_SIZE("redcache.near-cache.max-size"),

  /** The class that encodes keys. */
  CODEC_KEYS("redcache.codec.keys"),

  /** The class that encodes values. */
  CODEC_VALUES("redcache.codec.values"),

  /** The size of the largest encoded key or value. */
  CODEC_MAX_BYTES("redcache.codec.max-bytes"),

  /** How deep a serialized object may be nested. */
  CODEC_MAX_DEPTH("redcache.codec.max-depth"),

  /** The classes that may be deserialized, as an {@code ObjectInputFilter} pattern. */
  CODEC_FILTER("redcache.codec.filter");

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
    return parse(properties, Function.identity());
  }

  /**
   * Reads the value, if the key is set.
   *
   * @param parser refuses with an {@link IllegalArgumentException} that says what is accepted
   * @throws CacheException naming the key and what is accepted
   */
  public <T> Optional<T> parse(Properties properties, Function<String, T> parser) {
    Object value = properties.get(key);
    if (value == null) {
      return Optional.empty();
    }
    String text = value.toString().strip();
    try {
      if (text.isEmpty()) {
        throw Values.expected("a value, or no such key");
      }
      return Optional.of(parser.apply(text));
    } catch (IllegalArgumentException e) {
      throw new CacheException(key + " is '" + text + "'; " + e.getMessage(), e);
    }
  }
}

package io.redcache.hazelcast.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** The names of our Hazelcast objects. */
public final class Names {
  /** The topic that reads a member's clock, and the map of each member's offset. */
  public static final String CLOCK = "redcache-clock";

  /** The topic that members use instead. The at sign puts it on the partition of the first. */
  public static final String ORDERED_CLOCK = "redcache-clock-ordered@" + CLOCK;

  private Names() {}

  public static String entries(String namespace, String cacheName) {
    return "redcache:" + escape(namespace) + ":" + escape(cacheName);
  }

  public static String leases(String namespace, String cacheName) {
    return "redcache-leases:" + escape(namespace) + ":" + escape(cacheName);
  }

  public static String tags(String namespace, String cacheName) {
    return "redcache-tags:" + escape(namespace) + ":" + escape(cacheName);
  }

  /** To Hazelcast a star is a wildcard and an at sign a partition key. The colon is ours. */
  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("*", "%2A");
  }
}

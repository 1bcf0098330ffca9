package io.redcache.remote.internal.server;

/** One manager's connection to the server or cluster that keeps its entries. */
public interface Server extends AutoCloseable {
  /** Such as {@code redis}. */
  String kind();

  /** The server's time in nanoseconds since 1970, on which all nodes agree. This does no I/O. */
  long now();

  /** Whether the server answered when it was last tried. This does no I/O. */
  boolean isReachable();

  /**
   * Makes one round trip.
   *
   * @throws StoreUnreachableException if there is no answer
   */
  void ping();

  /**
   * Attaches to a cache, which other nodes may be using.
   *
   * @throws UnsupportedOperationException if the server cannot do what is asked
   */
  ServerCache open(CacheSpec spec);

  /** Deletes a cache's entries and leases, so that no load in flight on any node is stored. */
  void destroy(String namespace, String cacheName);

  @Override
  void close();
}

package io.redcache;

/** What a cache does while its shared store cannot be reached. The local store has no outages. */
public enum OutageMode {
  /** Calls throw {@link javax.cache.CacheException}. */
  FAIL,

  /**
   * Reads and loads use a short-lived stand-in in this JVM. Keys that are written or removed
   * meanwhile are removed from the store when it is back. Operations that promise atomicity still
   * throw.
   */
  LOAD
}

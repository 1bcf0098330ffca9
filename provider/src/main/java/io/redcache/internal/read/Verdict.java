package io.redcache.internal.read;

/** What a read does about the entry it found. */
enum Verdict {
  SERVE,

  /** Stand for election, and serve the value if that is lost. */
  CONTEST,

  /** There is no value to serve, unless a load fails. */
  MISS
}

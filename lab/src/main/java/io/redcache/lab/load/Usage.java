package io.redcache.lab.load;

/** How the application uses the cache. All of them go through {@code javax.cache} alone. */
public enum Usage {
  /** A reader that misses loads the value and puts it. */
  GET_THEN_PUT,

  /** The cache calls a {@code CacheLoader}. */
  READ_THROUGH,

  /** Get-then-put, but the first thread to miss never puts, then or later. */
  NO_WRITE_BACK
}

package io.redcache.lab.load;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** The readers of one hot page in one JVM, which may be another than this. */
public interface Readers {
  /**
   * What readers saw. Each loaded page has a number of its own. Instants are in milliseconds on the
   * host's clock, which all JVMs share.
   *
   * @param longestMillis the latency of the slowest request
   * @param storedBy when the put of each page returned
   * @param lastReadAt when the last get that was given each page began
   */
  record Seen(long longestMillis, Map<Long, Long> storedBy, Map<Long, Long> lastReadAt) {}

  /** Serves requests with get-then-put, from an instant on the host's clock. */
  Seen serve(int threads, int rate, long startMillis, Duration length)
      throws IOException, InterruptedException;

  /** {@return whether a get misses} */
  boolean misses() throws IOException;

  /** Puts a page, on the thread that last called {@link #misses}. */
  void put() throws IOException;
}

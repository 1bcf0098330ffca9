package io.redcache.lab.load;

import java.time.Duration;

/**
 * The numbers of a stampede.
 *
 * @param threads threads that serve requests
 * @param rate requests a second
 * @param keys hot keys, read equally often
 * @param ttl their lifetime
 * @param loadTime how long the backend takes
 * @param pool the backend's connections, or {@link Backend#NO_POOL}
 */
public record Workload(int threads, int rate, int keys, Duration ttl, Duration loadTime, int pool) {
  /** {@return how long it takes for an unprotected key to expire and be renewed so many times} */
  public Duration lengthOf(int lifetimes) {
    // A stampede's last put comes two load times after expiry, and restarts the lifetime.
    return ttl.plus(loadTime.multipliedBy(2)).multipliedBy(lifetimes);
  }

  @Override
  public String toString() {
    return "%,d threads, %,d reads/s, %,d hot %s, TTL %,d ms, load %,d ms%s"
        .formatted(
            threads,
            rate,
            keys,
            keys == 1 ? "key" : "keys",
            ttl.toMillis(),
            loadTime.toMillis(),
            pool == Backend.NO_POOL ? "" : ", pool of " + pool);
  }
}

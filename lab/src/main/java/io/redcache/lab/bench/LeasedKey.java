package io.redcache.lab.bench;

import io.redcache.lab.cache.Providers;
import java.util.Objects;
import javax.cache.Cache;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** JMH: hits on one key inside its window while a refresher holds the lease, on the real clock. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class LeasedKey {
  private static final Integer KEY = 1;
  private static final int MOST_READS_TO_ELECT = 500_000_000;

  private Cache<Integer, Object> cache;

  /** Makes the whole lifetime the window, and reads until elected. */
  @Setup
  public void elect() {
    cache =
        Providers.create(
            Providers.redCache(),
            Subject.redCache(Spec.bounded(1_000, Payload.REFERENCE))
                .setDropThreshold(0)
                .setLeaseTimeout(Subject.LIFETIME));
    cache.put(KEY, KEY);
    for (int reads = 0; reads < MOST_READS_TO_ELECT; reads++) {
      // containsKey also cancels the second miss that an elected thread is owed.
      if (cache.get(KEY) == null && cache.containsKey(KEY)) {
        return;
      }
    }
    throw new IllegalStateException("No read was elected");
  }

  /** Closes the cache. */
  @TearDown
  public void close() {
    Providers.destroy(cache);
  }

  /** Reads the key, and fails the run if that misses. */
  @Benchmark
  public Object hit() {
    return Objects.requireNonNull(cache.get(KEY), "A read missed while the lease was held");
  }
}

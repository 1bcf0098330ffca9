package io.redcache.lab.bench;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** JMH: uniformly random keys, so that a larger cache really touches more memory. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class LargeCache {
  @Param Subject subject;

  @Param("1000000")
  int entries;

  private Integer[] keys;
  private Held held;

  /** Fills the cache to its bound. */
  @Setup
  public void fill() {
    keys = Keys.distinct(entries);
    held = new Held(subject, Spec.bounded(entries, Payload.REFERENCE));
    for (Integer key : keys) {
      held.put(key, key);
    }
    // Ends the collector's work on the fill before timing starts.
    System.gc();
  }

  /** Fails the run if reads could have missed. */
  @TearDown
  public void check() {
    held.checkHolds(keys);
    held.close();
  }

  /** Reads a key that is present. */
  @Benchmark
  public @Nullable Object hit() {
    return held.get(keys[ThreadLocalRandom.current().nextInt(keys.length)]);
  }
}

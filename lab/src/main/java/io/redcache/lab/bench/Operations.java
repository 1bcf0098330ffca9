package io.redcache.lab.bench;

import java.util.Arrays;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/** JMH: hits and updates on skewed keys, in a bounded cache that holds them all. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class Operations {
  private static final int ENTRIES = 1 << 14;
  private static final int STEPS = 1 << 16;
  private static final double SKEW = 0.99;

  /** Each thread's place in the sequence of keys. */
  @State(Scope.Thread)
  public static class Cursor {
    private int step;

    /** Starts threads far apart, so that they do not move in step. */
    @Setup
    public void spread(ThreadParams thread) {
      step = STEPS / thread.getThreadCount() * thread.getThreadIndex();
    }

    int next() {
      return step++ & (STEPS - 1);
    }
  }

  @Param Subject subject;
  @Param Payload payload;

  @Param({"false", "true"})
  boolean statistics;

  private final Integer[] keys = new Integer[STEPS];
  private final Object[] values = new Object[STEPS];
  private Held held;

  /** Fills the cache and draws the sequence of keys. */
  @Setup
  public void fill() {
    held = new Held(subject, Spec.bounded(2 * ENTRIES, payload));
    if (statistics) {
      held.enableStatistics();
    }
    Integer[] distinct = Keys.distinct(ENTRIES);
    Object[] contents = Arrays.stream(distinct).map(payload::valueFor).toArray();
    for (int rank = 0; rank < ENTRIES; rank++) {
      held.put(distinct[rank], contents[rank]);
    }
    IntSupplier ranks = Keys.zipf(ENTRIES, SKEW, 1);
    for (int step = 0; step < STEPS; step++) {
      int rank = ranks.getAsInt();
      keys[step] = distinct[rank];
      values[step] = contents[rank];
    }
    // Hits never cause a collection, so entries would stay scattered among the garbage of the fill.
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
  public @Nullable Object hit(Cursor cursor) {
    return held.get(keys[cursor.next()]);
  }

  /** Overwrites a key that is present. */
  @Benchmark
  public void update(Cursor cursor) {
    int step = cursor.next();
    held.put(keys[step], values[step]);
  }

  /** Makes three reads for each update. */
  @Benchmark
  public @Nullable Object mix(Cursor cursor) {
    int step = cursor.next();
    if (step % 4 != 0) {
      return held.get(keys[step]);
    }
    held.put(keys[step], values[step]);
    return null;
  }
}

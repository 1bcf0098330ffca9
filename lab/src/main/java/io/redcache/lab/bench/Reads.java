package io.redcache.lab.bench;

import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.ThreadParams;

/** JMH: one {@link Rival} at one kind of {@link Work}. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class Reads {
  private static final double SKEW = 0.99;
  private static final int WARM_UP_READS = 1 << 20;

  /** Each thread's place in the sequence of keys. */
  @State(Scope.Thread)
  public static class Cursor {
    private int step;

    /** Starts threads far apart, so that they do not move in step. */
    @Setup
    public void spread(Reads reads, ThreadParams thread) {
      step = reads.keys.length / thread.getThreadCount() * thread.getThreadIndex();
    }
  }

  @Param Rival rival;
  @Param Work work;

  private Integer[] keys;
  private Function<Integer, @Nullable Object> cache;

  /** Draws the sequence of keys, and fills the cache from its beginning. */
  @Setup
  public void fill() {
    Integer[] distinct = new Integer[work.keys()];
    IntSupplier ranks = Keys.zipf(distinct.length, SKEW, 1);
    keys = new Integer[work.evicts() ? 1 << 21 : 1 << 16];
    for (int step = 0; step < keys.length; step++) {
      int rank = ranks.getAsInt();
      if (distinct[rank] == null) {
        distinct[rank] = Keys.scramble(rank);
      }
      keys[step] = distinct[rank];
    }
    cache = rival.open(work);
    // Two busy threads would leave the compiler no processor, so most of its work is done here.
    // A short lifetime must run out once, or its refreshes would be compiled while they are timed.
    long until = System.nanoTime() + (work == Work.SHORT_LIFETIME ? work.lifetime().toNanos() : 0);
    for (int step = 0; step < WARM_UP_READS || System.nanoTime() - until < 0; step++) {
      var unused = cache.apply(keys[step & (keys.length - 1)]);
    }
    // Hits never cause a collection, so entries would stay scattered among the garbage of the fill.
    System.gc();
  }

  /** Reads the next key, and answers a miss. */
  @Benchmark
  public @Nullable Object read(Cursor cursor) {
    return cache.apply(keys[cursor.step++ & (keys.length - 1)]);
  }

  /** Reads a key that the cache has never seen, and so evicts another. For one thread. */
  @Benchmark
  public @Nullable Object miss(Cursor cursor) {
    return cache.apply(Keys.scramble(work.keys() + cursor.step++));
  }
}

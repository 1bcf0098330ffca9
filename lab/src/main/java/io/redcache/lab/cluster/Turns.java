package io.redcache.lab.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Measures operations a second. The operations take short turns, so that whatever else the machine
 * does falls on all alike, and each figure is the median of its turns.
 */
public final class Turns {
  /** How many keys each thread goes through, again and again. */
  public static final int KEYS_PER_THREAD = 100;

  private static final Duration TURN = Duration.ofMillis(200);

  /** One operation's result. */
  public static final class Rate {
    private final IntConsumer operation;
    private final int batch;
    private final List<Double> turns = new ArrayList<>();

    private Rate(IntConsumer operation, int batch) {
      this.operation = operation;
      this.batch = batch;
    }

    /** {@return operations a second, of all threads together} */
    public double median() {
      return turns.stream().sorted().toList().get(turns.size() / 2);
    }

    @Override
    public String toString() {
      return "%,.0f".formatted(median());
    }
  }

  private final int threads;
  private final Duration length;
  private final List<Rate> rates = new ArrayList<>();

  /** Prepares to measure on this many threads. */
  public Turns(int threads) {
    this(threads, TURN);
  }

  Turns(int threads, Duration length) {
    this.threads = threads;
    this.length = length;
  }

  /**
   * Adds an operation.
   *
   * @param batch how often it runs between two looks at the clock
   * @param operation takes the number of a key that no other thread is given
   */
  public Rate add(int batch, IntConsumer operation) {
    Rate rate = new Rate(operation, batch);
    rates.add(rate);
    return rate;
  }

  /** Gives every operation its turns. */
  public void take(int warmUpRounds, int rounds) throws InterruptedException, ExecutionException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      for (int round = -warmUpRounds; round < rounds; round++) {
        Collections.reverse(rates);
        for (Rate rate : rates) {
          double perSecond = turn(rate, pool);
          if (round >= 0) {
            rate.turns.add(perSecond);
          }
        }
      }
    } finally {
      pool.shutdownNow();
    }
  }

  /** All threads share one start and one end, as there may be more of them than processors. */
  private double turn(Rate rate, ExecutorService pool)
      throws InterruptedException, ExecutionException {
    long began = System.nanoTime();
    List<Callable<Integer>> shares =
        IntStream.range(0, threads)
            .<Callable<Integer>>mapToObj(thread -> () -> share(rate, thread, began))
            .toList();
    long done = 0;
    for (Future<Integer> share : pool.invokeAll(shares)) {
      done += share.get();
    }
    return done * 1e9 / (System.nanoTime() - began);
  }

  private int share(Rate rate, int thread, long began) {
    int done = 0;
    while (System.nanoTime() - began < length.toNanos()) {
      for (int i = 0; i < rate.batch; i++) {
        rate.operation.accept(thread * KEYS_PER_THREAD + done++ % KEYS_PER_THREAD);
      }
    }
    return done;
  }
}

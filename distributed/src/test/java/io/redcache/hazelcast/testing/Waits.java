package io.redcache.hazelcast.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import javax.cache.CacheException;

/** Waiting for what other threads and processes do in real time. */
public final class Waits {
  /** Long enough for a loaded machine. Only a failing test waits this long. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private static final Duration STALL = Duration.ofSeconds(2);

  private Waits() {}

  /** Repeats a check until it passes. */
  public static void eventually(Runnable check) {
    long began = System.nanoTime();
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError | CacheException e) {
        if (since(began).compareTo(PATIENCE) > 0) {
          throw e;
        }
        pause(Duration.ofMillis(20));
      }
    }
  }

  /** Runs a task on several threads that start at once, and rethrows any failure. */
  public static void together(int threads, IntConsumer task) {
    Phaser gate = new Phaser(threads);
    CompletableFuture<?>[] running =
        IntStream.range(0, threads)
            .mapToObj(
                index ->
                    onNewThread(
                        () -> {
                          gate.arriveAndAwaitAdvance();
                          task.accept(index);
                        }))
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture.allOf(running).join();
  }

  public static CompletableFuture<Void> onNewThread(Runnable task) {
    return CompletableFuture.runAsync(task, runnable -> new Thread(runnable).start())
        .orTimeout(2 * PATIENCE.toSeconds(), SECONDS);
  }

  /**
   * Aborts a test of exact counts once so long has passed that a node may rightly doubt its lock,
   * or take another's load for dead.
   */
  public static void assumeNoStallSince(long nanoTime) {
    assumeTrue(since(nanoTime).compareTo(STALL) < 0, "the machine stalled");
  }

  public static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }

  public static void pause(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}

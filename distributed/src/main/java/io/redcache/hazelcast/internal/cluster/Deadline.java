package io.redcache.hazelcast.internal.cluster;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The moment, on this JVM's monotonic clock, at which a wait for the cluster ends. */
record Deadline(long nanoTime) {
  static Deadline in(long nanos) {
    return new Deadline(System.nanoTime() + nanos);
  }

  long nanosLeft() {
    return nanoTime - System.nanoTime();
  }

  boolean hasPassed() {
    return nanosLeft() <= 0;
  }

  /** Waits for a result through any interrupt, which the thread has again afterwards. */
  <T extends @Nullable Object> T await(Future<T> result)
      throws ExecutionException, TimeoutException {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return result.get(nanosLeft(), NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}

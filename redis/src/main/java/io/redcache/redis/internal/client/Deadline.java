package io.redcache.redis.internal.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

/** When a call gives up, on {@link System#nanoTime}. Every wait of the call counts against it. */
record Deadline(long nanoTime) {
  static Deadline after(Duration timeout) {
    return new Deadline(System.nanoTime() + timeout.toNanos());
  }

  boolean hasPassed() {
    return nanosLeft() <= 0;
  }

  long nanosLeft() {
    return nanoTime - System.nanoTime();
  }

  /** An equal share of what is left, so that one silent server leaves time to ask the others. */
  Deadline share(int ways) {
    return new Deadline(System.nanoTime() + nanosLeft() / ways);
  }

  /** Waits, and keeps an interrupt for later: a command that was sent cannot be taken back. */
  <T> T await(Future<T> future) throws ExecutionException, TimeoutException {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return future.get(nanosLeft(), NANOSECONDS);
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

package io.redcache.redis.internal.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;

/** When a call gives up, on {@link System#nanoTime}. Every wait of the call counts against it. */
public record Deadline(long nanoTime) {
  public static Deadline after(Duration timeout) {
    return new Deadline(System.nanoTime() + timeout.toNanos());
  }

  public boolean hasPassed() {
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
      restore(interrupted);
    }
  }

  /** Waits for a lock, and keeps an interrupt for later. */
  public boolean tryLock(Lock lock) {
    boolean interrupted = false;
    while (true) {
      try {
        boolean locked = lock.tryLock(nanosLeft(), NANOSECONDS);
        restore(interrupted);
        return locked;
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
  }

  /** Sleeps between two tries, even if the thread has been interrupted. */
  public static void pause(long nanos) {
    boolean interrupted = Thread.interrupted();
    LockSupport.parkNanos(nanos);
    restore(interrupted);
  }

  private static void restore(boolean interrupted) {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

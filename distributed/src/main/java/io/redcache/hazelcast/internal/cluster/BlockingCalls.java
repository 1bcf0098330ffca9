package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.internal.util.ThreadUtil;
import io.redcache.internal.time.Background;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts a deadline on Hazelcast's blocking methods, which have none: a request to a silent member
 * waits until the cluster gives that member up, a minute later by default.
 *
 * <p>A client stops waiting when its thread is interrupted, so its calls stay on the caller's
 * thread, and a watchdog interrupts those that are overdue. A member ignores interrupts, so its
 * calls go to a worker that the caller can abandon. A member with no peers waits for nobody.
 */
final class BlockingCalls {
  /** An abandoned worker lives until Hazelcast answers. Past this many, calls fail at once. */
  private static final int MOST_ABANDONED = 1_000;

  private final Background background;
  private final Set<Watch> watched = ConcurrentHashMap.newKeySet();
  private final AtomicInteger abandoned = new AtomicInteger();

  /** A call on its caller's thread. Once it has ended, no interrupt of ours is left or to come. */
  private static final class Watch {
    private final Thread caller = Thread.currentThread();
    private final Deadline deadline;
    private boolean interrupted;
    private boolean ended;

    Watch(Deadline deadline) {
      this.deadline = deadline;
    }

    synchronized void interruptIfOverdue() {
      if (!ended && deadline.hasPassed()) {
        interrupted = true;
        caller.interrupt();
      }
    }

    /** Returns whether the call was overdue. */
    synchronized boolean end() {
      if (interrupted && !ended) {
        Thread.interrupted();
      }
      ended = true;
      return interrupted;
    }
  }

  BlockingCalls(Background background) {
    this.background = background;
    var unused = background.onTick(() -> watched.forEach(Watch::interruptIfOverdue));
  }

  <T extends @Nullable Object> T make(Session session, Deadline deadline, Supplier<T> call)
      throws ExecutionException, TimeoutException {
    if (session.isClient()) {
      return watch(deadline, call);
    }
    return session.hasPeers() ? handOver(deadline, call) : call.get();
  }

  private <T extends @Nullable Object> T watch(Deadline deadline, Supplier<T> call)
      throws TimeoutException {
    Watch watch = new Watch(deadline);
    watched.add(watch);
    try {
      return call.get();
    } catch (RuntimeException e) {
      if (watch.end()) {
        throw new TimeoutException();
      }
      throw e;
    } finally {
      watch.end();
      watched.remove(watch);
    }
  }

  private <T extends @Nullable Object> T handOver(Deadline deadline, Supplier<T> call)
      throws ExecutionException, TimeoutException {
    if (abandoned.get() >= MOST_ABANDONED) {
      throw new TimeoutException();
    }
    long caller = ThreadUtil.getThreadId();
    CompletableFuture<T> result = CompletableFuture.supplyAsync(() -> as(caller, call), background);
    try {
      return deadline.await(result);
    } catch (TimeoutException e) {
      abandoned.incrementAndGet();
      var unused = result.whenComplete((value, failure) -> abandoned.decrementAndGet());
      throw e;
    }
  }

  /** Makes a call under the thread id by which Hazelcast tells the owner of a lock. */
  static <T extends @Nullable Object> T as(long threadId, Supplier<T> call) {
    long before = ThreadUtil.getThreadId();
    ThreadUtil.setThreadId(threadId);
    try {
      return call.get();
    } finally {
      ThreadUtil.setThreadId(before);
    }
  }
}

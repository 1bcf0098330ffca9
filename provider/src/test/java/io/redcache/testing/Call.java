package io.redcache.testing;

import static io.redcache.testing.Await.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** A call on a thread of its own, which therefore has no history with the cache. */
public final class Call<T> {
  private final FutureTask<T> task;
  private final Thread thread;

  private Call(Callable<T> callable) {
    task = new FutureTask<>(callable);
    thread = new Thread(task, "test-caller");
    thread.setDaemon(true);
    thread.start();
  }

  public static <T> Call<T> start(Callable<T> callable) {
    return new Call<>(callable);
  }

  public static Call<Boolean> run(Runnable runnable) {
    return start(Executors.callable(runnable, true));
  }

  /** Starts calls, and returns once all of them are waiting for something. */
  public static <T> List<Call<T>> startBlocked(int count, Callable<T> callable) {
    List<Call<T>> calls = Stream.generate(() -> start(callable)).limit(count).toList();
    calls.forEach(Call::awaitBlocked);
    return calls;
  }

  /** Makes a call on another thread, and fails if it blocks for good. */
  public static <T> T elsewhere(Callable<T> callable) {
    return start(callable).result();
  }

  /** Runs a task on several threads that start together, and gives each its index. */
  public static void inParallel(int threads, IntConsumer task) {
    Phaser together = new Phaser(threads);
    List<Call<Boolean>> calls = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      int index = i;
      calls.add(
          run(
              () -> {
                together.arriveAndAwaitAdvance();
                task.accept(index);
              }));
    }
    calls.forEach(Call::result);
  }

  /** Returns what the call returned, or throws what it threw. */
  public T result() {
    return resultOf(task);
  }

  /** As {@link #result}, for any future. */
  public static <T> T resultOf(Future<T> future) {
    try {
      return future.get(2 * Await.PATIENCE_SECONDS, SECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw e.getCause() instanceof Error error ? error : new AssertionError(e);
    } catch (InterruptedException | TimeoutException e) {
      throw new AssertionError("The call did not end", e);
    }
  }

  public boolean isDone() {
    return task.isDone();
  }

  public void interrupt() {
    thread.interrupt();
  }

  /**
   * Returns once the call is parked. A wait in another library may be a mere round trip, so it has
   * to last much longer to count.
   */
  public Call<T> awaitBlocked() {
    AtomicInteger parked = new AtomicInteger();
    eventually(
        () -> {
          if (task.isDone()) {
            throw new IllegalStateException("The call did not wait, and gave " + result());
          }
          Thread.State state = thread.getState();
          boolean waiting = state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
          int samples = parked.updateAndGet(count -> waiting ? count + 1 : 0);
          assertThat(
                  samples >= 3
                      && whereParked()
                          .filter(
                              at -> isInTheProvider(at) || (samples >= 300 && !isInARoundTrip(at)))
                          .isPresent())
              .as("the call is parked")
              .isTrue();
        });
    return this;
  }

  /** The innermost frame outside the JDK, unless the thread has woken since its state was read. */
  private Optional<StackTraceElement> whereParked() {
    StackTraceElement[] stack = thread.getStackTrace();
    if (stack.length == 0 || !stack[0].getMethodName().matches("park|wait.*|sleep.*")) {
      return Optional.empty();
    }
    return Stream.of(stack)
        .filter(frame -> !frame.getClassName().matches("(java|jdk)\\..*"))
        .findFirst();
  }

  /** Waiting in this class is waiting for a future that the provider gave. */
  private static boolean isInTheProvider(StackTraceElement frame) {
    String name = frame.getClassName();
    return name.startsWith("io.redcache.internal.") || name.equals(Call.class.getName());
  }

  private static boolean isInARoundTrip(StackTraceElement frame) {
    return frame.getClassName().equals("io.redcache.redis.internal.client.Deadline")
        && frame.getMethodName().equals("await");
  }
}

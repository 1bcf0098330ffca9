package io.redcache.lab.load;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Requests with Poisson arrivals, served in order by a fixed number of threads. The schedule never
 * slows down for the system under test, and latency runs from each request's due time, so time
 * spent waiting for a free thread counts.
 */
public final class Traffic {
  private static final long SEED = 1;
  private static final long NOT_SENT = -1;
  private static final long UNANSWERED = -2;
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(10);

  /**
   * What a run saw.
   *
   * @param origin when it began, by {@link System#nanoTime}
   * @param latencies every request's latency in nanoseconds, in rising order
   * @param unanswered requests that were given up on; each has its wait so far as its latency
   */
  @SuppressWarnings("ArrayRecordComponent") // Millions of numbers, never compared.
  public record Result(long origin, long[] latencies, long unanswered) {
    /** {@return the latency that this share of requests did not exceed} */
    public long percentile(double share) {
      int rank = (int) Math.ceil(share * latencies.length);
      return rank == 0 ? 0 : latencies[rank - 1];
    }

    /** {@return the number of requests that took longer than this} */
    public long slowerThan(Duration limit) {
      long nanos = limit.toNanos();
      return Arrays.stream(latencies).filter(latency -> latency > nanos).count();
    }
  }

  private final long length;
  private final long[] due;
  private final long[] latencies;
  private final BooleanSupplier mayEnd;
  private final AtomicInteger next = new AtomicInteger();
  private final CompletableFuture<Long> origin = new CompletableFuture<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile boolean ended;
  private volatile boolean givenUp;

  /**
   * Plans one run.
   *
   * @param rate requests a second
   * @param length how long requests arrive for
   * @param overtime how much longer they may go on, so as not to cut a refresh in two
   * @param mayEnd whether this is a good moment to end the overtime
   */
  public Traffic(int rate, Duration length, Duration overtime, BooleanSupplier mayEnd) {
    this.length = length.toNanos();
    this.mayEnd = mayEnd;
    long last = length.plus(overtime).toNanos();
    due = LongStream.generate(new Arrivals(rate, SEED)::next).takeWhile(t -> t < last).toArray();
    latencies = new long[due.length];
    Arrays.fill(latencies, UNANSWERED);
  }

  /**
   * Serves the requests. A backlog gets as long again as the run, and is then given up on.
   *
   * @param threads how many serve them
   * @param factory makes the threads
   * @param prepare runs once the threads have started, just before the first request
   * @param request serves one request; if it throws, so does the run
   */
  public Result run(int threads, ThreadFactory factory, Runnable prepare, Runnable request)
      throws InterruptedException {
    List<Thread> workers =
        Stream.generate(() -> factory.newThread(() -> serve(request))).limit(threads).toList();
    workers.forEach(Thread::start);
    prepare.run();
    long start = System.nanoTime();
    origin.complete(start);

    long deadline = start + length + Math.max(length, LEAST_PATIENCE.toNanos());
    for (Thread worker : workers) {
      NANOSECONDS.timedJoin(worker, deadline - System.nanoTime());
    }
    givenUp = true;
    long elapsed = System.nanoTime() - start;
    workers.forEach(Thread::interrupt);
    for (Thread worker : workers) {
      worker.join();
    }
    if (failure.get() != null) {
      throw new IllegalStateException("A request failed", failure.get());
    }
    return summarize(start, elapsed);
  }

  private void serve(Runnable request) {
    long start = origin.join();
    try {
      for (int i = next.getAndIncrement(); i < due.length; i = next.getAndIncrement()) {
        long dueAt = start + due[i];
        while (!givenUp && System.nanoTime() - dueAt < 0) {
          LockSupport.parkNanos(dueAt - System.nanoTime());
        }
        if (givenUp) {
          return;
        }
        if (due[i] >= length && (ended || mayEnd.getAsBoolean())) {
          ended = true;
          latencies[i] = NOT_SENT;
        } else {
          request.run();
          latencies[i] = System.nanoTime() - dueAt;
        }
      }
    } catch (RuntimeException | Error e) {
      if (!givenUp) {
        failure.compareAndSet(null, e);
      }
    }
  }

  private Result summarize(long start, long elapsed) {
    long unanswered = Arrays.stream(latencies).filter(latency -> latency == UNANSWERED).count();
    Arrays.setAll(latencies, i -> latencies[i] == UNANSWERED ? elapsed - due[i] : latencies[i]);
    return new Result(
        start, Arrays.stream(latencies).filter(l -> l >= 0).sorted().toArray(), unanswered);
  }
}

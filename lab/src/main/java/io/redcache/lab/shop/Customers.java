package io.redcache.lab.shop;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

/** Concurrent HTTP clients, each of which asks for one page again and again. */
final class Customers {
  /** Leaves the processors idle enough that a slow response is the query's doing. */
  private static final long PAUSE_MILLIS = 100;

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final int count;
  private final Duration slow;

  Customers(int count, Duration slow) {
    this.count = count;
    this.slow = slow;
  }

  record Responses(long all, long slow) {}

  String get(URI page) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(
            HttpRequest.newBuilder(page).timeout(Duration.ofMinutes(1)).build(),
            HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException(page + " answered " + response.statusCode());
    }
    return response.body();
  }

  /** Goes on until the condition holds or the time is up. */
  Responses visit(URI page, Duration limit, BooleanSupplier done)
      throws InterruptedException, ExecutionException {
    long deadline = System.nanoTime() + limit.toNanos();
    LongAdder all = new LongAdder();
    LongAdder slowOnes = new LongAdder();
    Callable<Boolean> customer =
        () -> {
          while (!done.getAsBoolean() && System.nanoTime() - deadline < 0) {
            long start = System.nanoTime();
            get(page);
            slowOnes.add(System.nanoTime() - start >= slow.toNanos() ? 1 : 0);
            all.increment();
            Thread.sleep(PAUSE_MILLIS);
          }
          return true;
        };
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      for (Future<Boolean> visit : threads.invokeAll(Collections.nCopies(count, customer))) {
        visit.get();
      }
    } finally {
      threads.shutdownNow();
    }
    return new Responses(all.sum(), slowOnes.sum());
  }
}

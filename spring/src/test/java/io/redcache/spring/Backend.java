package io.redcache.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import reactor.core.publisher.Mono;

/** What a cached method queries. Its answer is held back until a test gives it. */
final class Backend {
  private static final long PATIENCE_SECONDS = 60;

  private final CompletableFuture<String> answer = new CompletableFuture<>();
  private final AtomicInteger calls = new AtomicInteger();
  private volatile Thread lastCaller;

  static Backend answering(String value) {
    Backend backend = new Backend();
    backend.answer(value);
    return backend;
  }

  static Backend failing(RuntimeException failure) {
    Backend backend = new Backend();
    backend.fail(failure);
    return backend;
  }

  /** Polls, for as long as a stalled machine may need. */
  static void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - start).as(what).isLessThan(SECONDS.toNanos(PATIENCE_SECONDS));
      LockSupport.parkNanos(1_000_000);
    }
  }

  static String join(Future<String> result) {
    try {
      return result.get(PATIENCE_SECONDS, SECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException own) {
        throw own;
      }
      throw new AssertionError(e);
    } catch (InterruptedException | TimeoutException e) {
      throw new AssertionError(e);
    }
  }

  String query() {
    return join(future());
  }

  CompletableFuture<String> future() {
    lastCaller = Thread.currentThread();
    calls.incrementAndGet();
    return answer.copy();
  }

  Mono<String> mono() {
    return Mono.fromFuture(this::future);
  }

  void answer(String value) {
    answer.complete(value);
  }

  void fail(RuntimeException failure) {
    answer.completeExceptionally(failure);
  }

  Thread lastCaller() {
    return lastCaller;
  }

  int calls() {
    return calls.get();
  }

  void awaitCalls(int count) {
    await("calls of the backend", () -> calls() >= count);
  }
}

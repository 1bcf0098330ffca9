package io.redcache.spring.internal.methods;

import io.redcache.internal.context.LoadObserver.Span;
import io.redcache.spring.internal.cache.CacheStep;
import io.redcache.spring.internal.cache.MethodFailure;
import io.redcache.spring.internal.cache.Transaction;
import io.redcache.spring.internal.methods.Invocation.Read;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs one call of a method whose result comes later, and never blocks.
 *
 * <p>It has two halves, because a publisher starts only when it is subscribed to. {@link #start}
 * goes as far as calling the method. {@link #finish} awaits what that returned, and completes after
 * the puts and evictions. Each half stays on its thread for as long as nothing makes it wait.
 */
final class AsyncCall {
  /** Starts what a method returned, and gives its value. */
  interface Subscriber extends Function<Object, CompletableFuture<@Nullable Object>> {}

  private record Ended(@Nullable Object value, @Nullable Throwable failure) {}

  private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

  private final Invocation invocation;
  private final Call call;
  private CompletableFuture<Void> started = DONE;
  private Span load = Span.NONE;

  /** What the method returned or threw. Null if it was not needed. */
  private @Nullable CompletableFuture<@Nullable Object> returned;

  private boolean wantsResult = true;

  /** The end of a call that was finished at once, because its method threw. */
  private @Nullable CompletableFuture<@Nullable Object> afterThrow;

  private AsyncCall(Invocation invocation, Call call) {
    this.invocation = invocation;
    this.call = call;
  }

  static AsyncCall start(
      Invocation invocation, @Nullable Transaction transaction, Observations observations) {
    AsyncCall async = new AsyncCall(invocation, new Call(invocation, transaction));
    Observations callers = observations.ofThisThread();
    CompletableFuture<Void> steps = CacheStep.runAsync(async.call.earlyEvictions());
    for (Read read : invocation.reads()) {
      steps = steps.thenCompose(unused -> async.lookUp(read));
    }
    async.started = steps.thenRun(() -> async.invokeIfNeeded(callers));
    return async;
  }

  /** Takes over a call whose method has returned. */
  static AsyncCall invoked(Invocation invocation, Call call, @Nullable Object result) {
    AsyncCall async = new AsyncCall(invocation, call);
    async.returned = CompletableFuture.completedFuture(result);
    return async;
  }

  Invocation invocation() {
    return invocation;
  }

  /**
   * Returns what the caller gets. As without a cache, that is the method's own result if the caches
   * have no use for it, and a method that has thrown in place of returning one throws.
   */
  @Nullable Object presentAs(Shape shape) {
    if (!started.isDone() || returned == null) {
      return shape.finish(this);
    }
    Throwable thrown = returned.handle((value, failure) -> failure).join();
    if (thrown == null) {
      return wantsResult ? shape.finish(this) : returned.join();
    }
    afterThrow = finish(nothing -> outcome(null, thrown), null);
    if (afterThrow.isCompletedExceptionally()) {
      throw MethodFailure.thrown(MethodFailure.unwrap(thrown));
    }
    return shape.finish(this); // There may be an old value to serve.
  }

  CompletableFuture<@Nullable Object> finish(
      Subscriber subscriber, @Nullable Transaction reactive) {
    if (afterThrow != null) {
      return afterThrow;
    }
    CompletableFuture<@Nullable Object> result =
        started.thenCompose(
            unused -> {
              call.join(reactive);
              return returned == null ? evict(call.cached()) : await(returned, subscriber);
            });
    return result
        .exceptionally(failure -> null)
        .thenCompose(unused -> CacheStep.runAsync(call.releases()))
        .thenCompose(unused -> result);
  }

  private CompletableFuture<Void> lookUp(Read read) {
    if (!call.needs(read)) {
      return DONE;
    }
    return read.cache()
        .order()
        .read(read.key(), () -> read.cache().framework().lookUpAsync(read.key()))
        .thenAccept(lookup -> call.found(read, lookup))
        .exceptionally(
            failure -> {
              call.readFailed(read, failure);
              return null;
            });
  }

  private void invokeIfNeeded(Observations observations) {
    if (call.needsMethod()) {
      load = observations.load(call.loading());
      returned =
          CompletableFuture.supplyAsync(
              () -> load.around(invocation.invoker()::invoke), Runnable::run);
      wantsResult = returned.isCompletedExceptionally() || call.wantsResult();
    }
  }

  private CompletableFuture<@Nullable Object> await(
      CompletableFuture<@Nullable Object> result, Subscriber subscriber) {
    return result
        .thenCompose(later -> later == null ? outcome(null, null) : subscriber.apply(later))
        .handle(
            (value, failure) ->
                new Ended(value, failure == null ? null : MethodFailure.unwrap(failure)))
        .thenCompose(
            ended -> {
              Throwable failure = ended.failure();
              load.end(failure);
              return CacheStep.runAsync(call.repeatedEvictions())
                  .thenCompose(unused -> failure == null ? store(ended.value()) : fail(failure));
            });
  }

  private CompletableFuture<@Nullable Object> store(@Nullable Object value) {
    return CacheStep.runAsync(call.puts(value)).thenCompose(unused -> evict(value));
  }

  private CompletableFuture<@Nullable Object> evict(@Nullable Object value) {
    return CacheStep.runAsync(call.lateEvictions(value)).thenApply(unused -> value);
  }

  private CompletableFuture<@Nullable Object> fail(Throwable failure) {
    return CacheStep.runAsync(call.failed(failure))
        .thenCompose(unused -> outcome(call.cached(), call.hasCached() ? null : failure));
  }

  static CompletableFuture<@Nullable Object> outcome(
      @Nullable Object value, @Nullable Throwable failure) {
    return failure == null
        ? CompletableFuture.completedFuture(value)
        : CompletableFuture.failedFuture(MethodFailure.unwrap(failure));
  }
}

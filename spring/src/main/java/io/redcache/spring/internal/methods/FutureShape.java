package io.redcache.spring.internal.methods;

import io.redcache.spring.internal.cache.Transaction;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A {@link CompletableFuture}. A caller who cancels it leaves the call running for the others. */
final class FutureShape implements Shape {
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The caller of the method gets it.
  public @Nullable Object run(
      Invocation invocation, @Nullable Transaction transaction, Observations observations) {
    SyncCall sync = SyncCall.of(invocation, transaction);
    if (sync != null) {
      return forCaller(sync.runAsync(() -> subscribe(invocation.invoker().invoke())));
    }
    return AsyncCall.start(invocation, transaction, observations).presentAs(this);
  }

  @Override
  public CompletableFuture<@Nullable Object> finish(AsyncCall call) {
    return forCaller(call.finish(FutureShape::subscribe, null));
  }

  @SuppressWarnings("unchecked") // Nothing is put into it.
  private static CompletableFuture<@Nullable Object> subscribe(@Nullable Object returned) {
    return returned == null
        ? CompletableFuture.completedFuture(null)
        : (CompletableFuture<@Nullable Object>) returned;
  }

  /** Cancelling a stage skips its action, so the caller gets one that has none of the call's. */
  private static CompletableFuture<@Nullable Object> forCaller(
      CompletableFuture<@Nullable Object> result) {
    return result.exceptionallyCompose(failure -> AsyncCall.outcome(null, failure));
  }
}

package io.redcache.spring.internal.methods;

import io.redcache.EntrySettings;
import io.redcache.spring.internal.cache.CacheStep;
import io.redcache.spring.internal.cache.MethodFailure;
import io.redcache.spring.internal.cache.Transaction;
import io.redcache.spring.internal.methods.Invocation.Read;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.util.ObjectUtils;

/**
 * A call of a {@code sync = true} method, which is one loading read.
 *
 * <p>Spring hands every failure of that read to the error handler and then calls the method again.
 * Here a failed load is the caller's failure, and a method that has run is never run twice.
 */
final class SyncCall {
  private final Invocation invocation;
  private final Read read;
  private final @Nullable Transaction transaction;
  private volatile EntrySettings settings = EntrySettings.defaults();

  /** What the method came to, once this caller has started it. */
  private volatile @Nullable CompletableFuture<@Nullable Object> own;

  private SyncCall(Invocation invocation, Read read, @Nullable Transaction transaction) {
    this.invocation = invocation;
    this.read = read;
    this.transaction = transaction;
  }

  /** Returns null unless the call has {@code sync} and is to read its cache. */
  static @Nullable SyncCall of(Invocation invocation, @Nullable Transaction transaction) {
    if (invocation.reads().isEmpty()
        || !Invocation.isSync(invocation.operations().get(0).declared())) {
      return null;
    }
    Read read = invocation.reads().get(0);
    return transaction != null && transaction.hasChanged(read.cache(), read.key())
        ? null
        : new SyncCall(invocation, read, transaction);
  }

  @Nullable Object run() {
    Supplier<CompletableFuture<@Nullable Object>> method =
        () ->
            CompletableFuture.completedFuture(
                ObjectUtils.unwrapOptional(invocation.invoker().invoke()));
    try {
      return read.cache().load(read.key(), () -> join(start(method)), () -> settings);
    } catch (RuntimeException e) {
      return join(recover(e, method));
    } finally {
      undoOnRollback().forEach(CacheStep::run);
    }
  }

  CompletableFuture<@Nullable Object> runAsync(
      Supplier<CompletableFuture<@Nullable Object>> method) {
    return read.cache()
        .loadAsync(read.key(), () -> start(method), () -> settings)
        .exceptionallyCompose(failure -> recover(failure, method))
        .thenCompose(value -> CacheStep.runAsync(undoOnRollback()).thenApply(unused -> value));
  }

  private CompletableFuture<@Nullable Object> start(
      Supplier<CompletableFuture<@Nullable Object>> method) {
    CompletableFuture<@Nullable Object> outcome =
        CompletableFuture.completedFuture(method)
            .thenCompose(Supplier::get)
            .thenApply(
                value -> {
                  settings = invocation.settings(value);
                  return value;
                });
    own = outcome;
    return outcome;
  }

  private CompletableFuture<@Nullable Object> recover(
      Throwable failure, Supplier<CompletableFuture<@Nullable Object>> method) {
    Throwable failedLoad = MethodFailure.behind(failure);
    if (failedLoad != null || !(MethodFailure.unwrap(failure) instanceof RuntimeException e)) {
      return CompletableFuture.failedFuture(
          failedLoad == null ? failure : MethodFailure.thrown(failedLoad));
    }
    CompletableFuture<@Nullable Object> outcome = own;
    if (outcome == null) {
      invocation.errorHandler().handleCacheGetError(e, read.cache(), read.key());
      return method.get();
    }
    return outcome.thenApply(
        value -> {
          invocation.errorHandler().handleCachePutError(e, read.cache(), read.key(), value);
          return value;
        });
  }

  /**
   * The other callers cannot wait for the commit, so the result is stored now and taken back. A
   * method that failed has stored nothing, and the old value is needed more than ever.
   */
  private List<CacheStep> undoOnRollback() {
    CompletableFuture<@Nullable Object> outcome = own;
    return outcome != null
            && !outcome.isCompletedExceptionally()
            && transaction != null
            && transaction.mayWrite()
        ? transaction.onRollback(
            CacheStep.evict(read.cache(), read.key(), invocation.errorHandler()))
        : List.of();
  }

  private static @Nullable Object join(CompletableFuture<@Nullable Object> outcome) {
    try {
      return outcome.join();
    } catch (CompletionException e) {
      throw new ThrowableWrapper(MethodFailure.unwrap(e));
    }
  }
}

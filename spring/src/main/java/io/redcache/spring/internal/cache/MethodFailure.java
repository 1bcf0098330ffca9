package io.redcache.spring.internal.cache;

import java.util.concurrent.CompletionException;
import javax.cache.CacheException;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;

/**
 * Carries a method's failure through the cache, to tell it from a failure of the cache. A failed
 * refresh is logged, so this cannot be Spring's {@code ValueRetrievalException}, whose message
 * holds the key.
 */
public final class MethodFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MethodFailure(Throwable cause) {
    super("The cached method failed", cause);
  }

  /**
   * Returns why a read's load failed: what the method threw, or that it timed out or failed on
   * another node. Returns null if the cache itself failed, which is an error handler's business.
   */
  public static @Nullable Throwable behind(Throwable readFailure) {
    if (!(unwrap(readFailure) instanceof CacheLoaderException failedLoad)) {
      return null;
    }
    Throwable cause = failedLoad.getCause();
    if (cause instanceof MethodFailure) {
      return cause.getCause();
    }
    return cause instanceof CacheException ? null : failedLoad;
  }

  /** Returns what the method threw, if that is what a failure carries. */
  public static Throwable root(Throwable failure) {
    Throwable carried =
        unwrap(failure) instanceof MethodFailure own ? own.getCause() : behind(failure);
    return unwrap(carried == null ? failure : carried);
  }

  /** Wraps a failure as Spring's invoker does, so that it passes whatever its type. */
  public static ThrowableWrapper thrown(Throwable failure) {
    return failure instanceof ThrowableWrapper wrapped ? wrapped : new ThrowableWrapper(failure);
  }

  /** Takes off what futures and Spring's invoker put around a failure. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    return cause instanceof ThrowableWrapper thrown ? thrown.getOriginal() : cause;
  }
}

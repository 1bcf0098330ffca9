package io.redcache.spring.internal.methods;

import io.redcache.EntrySettings;
import io.redcache.spring.internal.cache.SpringCache;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.interceptor.CacheableOperation;

/**
 * One call of a cached method, as the interceptor found it on the caller's thread.
 *
 * @param invoker calls the method, and wraps what it throws in a {@link ThrowableWrapper}
 * @param reads where to look for the result, in order
 */
record Invocation(
    CachedMethod method,
    CacheOperationInvoker invoker,
    List<Operation> operations,
    List<Read> reads,
    Expressions expressions,
    CacheErrorHandler errorHandler) {

  /** One cache and key of a {@code @Cacheable} whose condition holds. */
  record Read(Operation operation, SpringCache cache, Object key) {
    static List<Read> of(List<Operation> operations) {
      List<Read> reads = new ArrayList<>(1);
      for (Operation operation : operations) {
        if (operation.declared() instanceof CacheableOperation && operation.applies(null)) {
          Object key = operation.key(null);
          for (SpringCache cache : operation.caches()) {
            reads.add(new Read(operation, cache, key));
          }
        }
      }
      reads.removeIf(NestedCalls::fill);
      return reads;
    }

    boolean hasEntryOf(Read other) {
      return cache.equals(other.cache) && key.equals(other.key);
    }
  }

  static boolean isSync(CacheOperation operation) {
    return operation instanceof CacheableOperation cacheable && cacheable.isSync();
  }

  boolean isTransactionAware() {
    for (Operation operation : operations) {
      for (SpringCache cache : operation.caches()) {
        if (cache.isTransactionAware()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether other callers wait for this one's result. */
  boolean isFullyProtected() {
    return reads.stream().anyMatch(read -> read.cache().isFullyProtected());
  }

  EntrySettings settings(@Nullable Object result) {
    return method.settings(expressions, result);
  }
}

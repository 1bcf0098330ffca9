package io.redcache.spring.internal.methods;

import io.redcache.spring.internal.cache.MethodFailure;
import io.redcache.spring.internal.cache.ThreadMisses;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.jcache.interceptor.JCacheInterceptor;

/** Spring's interceptor for JSR-107's annotations, made to end the misses it does not answer. */
@SuppressWarnings("serial") // Nor can Spring's be serialized once it is in use.
final class CacheResultInterceptor extends JCacheInterceptor {
  CacheResultInterceptor(JCacheInterceptor original) {
    setErrorHandler(new CacheErrorsOnly(original.getErrorHandler()));
    setCacheOperationSource(original.getCacheOperationSource());
    afterPropertiesSet();
  }

  @Override
  protected @Nullable Object execute(
      CacheOperationInvoker invoker, Object target, Method method, @Nullable Object[] args) {
    ThreadMisses misses = new ThreadMisses();
    CacheOperationInvoker releasing =
        () -> {
          misses.stopRecording();
          try {
            return invoker.invoke();
          } catch (ThrowableWrapper e) {
            misses.release(e);
            throw e;
          }
        };
    misses.startRecording();
    try {
      return super.execute(releasing, target, method, args);
    } finally {
      misses.stopRecording();
      misses.release(null);
    }
  }

  /** Keeps a failure that another caller shared from the application's handler. */
  private record CacheErrorsOnly(CacheErrorHandler handler) implements CacheErrorHandler {
    @Override
    public void handleCacheGetError(RuntimeException failure, Cache cache, Object key) {
      Throwable shared = MethodFailure.behind(failure);
      if (shared != null) {
        throw MethodFailure.thrown(shared);
      }
      handler.handleCacheGetError(failure, cache, key);
    }

    @Override
    public void handleCachePutError(
        RuntimeException failure, Cache cache, Object key, @Nullable Object value) {
      handler.handleCachePutError(failure, cache, key, value);
    }

    @Override
    public void handleCacheEvictError(RuntimeException failure, Cache cache, Object key) {
      handler.handleCacheEvictError(failure, cache, key);
    }

    @Override
    public void handleCacheClearError(RuntimeException failure, Cache cache) {
      handler.handleCacheClearError(failure, cache);
    }
  }
}

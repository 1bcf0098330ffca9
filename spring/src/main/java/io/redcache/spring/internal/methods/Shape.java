package io.redcache.spring.internal.methods;

import io.redcache.spring.internal.cache.Transaction;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.core.SpringProperties;
import org.springframework.util.ClassUtils;

/** A kind of result that comes later, and how a call is presented as one. */
interface Shape {
  boolean HAS_REACTOR =
      ClassUtils.isPresent("reactor.core.publisher.Mono", Shape.class.getClassLoader())
          && !SpringProperties.getFlag(CacheAspectSupport.IGNORE_REACTIVESTREAMS_PROPERTY_NAME);

  @Nullable Object run(
      Invocation invocation, @Nullable Transaction transaction, Observations observations);

  /** Presents the rest of a call whose method has returned. */
  Object finish(AsyncCall call);

  /** Returns null for a method that is not declared to give its result later. */
  static @Nullable Shape of(Method method) {
    if (CompletableFuture.class.isAssignableFrom(method.getReturnType())) {
      return new FutureShape();
    }
    return HAS_REACTOR ? PublisherShape.of(method) : null;
  }

  /** Returns null unless an object of this class stands for a later result. */
  static @Nullable Shape of(Class<?> type) {
    if (CompletableFuture.class.isAssignableFrom(type)) {
      return new FutureShape();
    }
    return HAS_REACTOR ? PublisherShape.of(type) : null;
  }
}

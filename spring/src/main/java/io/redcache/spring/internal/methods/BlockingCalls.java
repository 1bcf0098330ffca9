package io.redcache.spring.internal.methods;

import io.redcache.internal.context.LoadObserver.Span;
import io.redcache.spring.internal.cache.CacheStep;
import io.redcache.spring.internal.cache.Transaction;
import io.redcache.spring.internal.methods.Invocation.Read;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.util.ObjectUtils;

/** Runs the calls of methods that return their result, all on the caller's thread. */
final class BlockingCalls {
  private final Observations observations;

  BlockingCalls(Observations observations) {
    this.observations = observations;
  }

  @Nullable Object run(Invocation invocation, boolean optional, @Nullable Transaction transaction) {
    SyncCall sync = SyncCall.of(invocation, transaction);
    if (sync != null) {
      return asDeclared(sync.run(), optional);
    }
    Call call = new Call(invocation, transaction);
    try {
      run(call.earlyEvictions());
      for (Read read : invocation.reads()) {
        if (call.needs(read)) {
          lookUp(call, read);
        }
      }
      if (call.needsMethod()) {
        return invoke(call, invocation, optional);
      }
      Object result = asDeclared(call.cached(), optional);
      run(call.lateEvictions(result));
      return result;
    } finally {
      run(call.releases());
    }
  }

  private @Nullable Object invoke(Call call, Invocation invocation, boolean optional) {
    Object result;

    Span load = observations.load(call.loading());
    try {
      result = load.around(invocation.invoker()::invoke);
      load.end(null);
    } catch (ThrowableWrapper e) {
      load.end(e.getOriginal());
      run(call.failed(e.getOriginal()));
      run(call.repeatedEvictions());
      if (call.hasCached()) {
        return asDeclared(call.cached(), optional);
      }
      throw e;
    }
    Shape shape = result == null ? null : Shape.of(result.getClass());
    if (shape != null) { // Declared as Object or Future, say.
      run(call.releases());
      return shape.finish(AsyncCall.invoked(invocation, call, result));
    }
    run(call.repeatedEvictions());
    run(call.puts(ObjectUtils.unwrapOptional(result)));
    run(call.lateEvictions(result));
    return result;
  }

  private static void lookUp(Call call, Read read) {
    try {
      read.cache().order().await(read.key());
      call.found(read, read.cache().framework().lookUp(read.key()));
    } catch (RuntimeException e) {
      call.readFailed(read, e);
    }
  }

  private static @Nullable Object asDeclared(@Nullable Object value, boolean optional) {
    return optional && !(value instanceof Optional) ? Optional.ofNullable(value) : value;
  }

  private static void run(List<CacheStep> steps) {
    steps.forEach(CacheStep::run);
  }
}

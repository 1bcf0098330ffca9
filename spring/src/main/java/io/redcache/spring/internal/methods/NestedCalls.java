package io.redcache.spring.internal.methods;

import io.redcache.spring.internal.methods.Invocation.Read;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker;

/**
 * Knows which entries the methods on this thread's stack are to fill. A method that they call
 * leaves those alone, or it would wait for its own caller and then overtake it.
 */
final class NestedCalls {
  private static final ThreadLocal<@Nullable Frame> INNERMOST = new ThreadLocal<>();

  private record Frame(List<Read> reads, @Nullable Frame outer) {}

  private NestedCalls() {}

  static boolean fill(Read read) {
    for (Frame frame = INNERMOST.get(); frame != null; frame = frame.outer()) {
      if (frame.reads().stream().anyMatch(read::hasEntryOf)) {
        return true;
      }
    }
    return false;
  }

  static CacheOperationInvoker filling(List<Read> reads, CacheOperationInvoker method) {
    return () -> {
      Frame outer = INNERMOST.get();
      INNERMOST.set(new Frame(reads, outer));
      try {
        return method.invoke();
      } finally {
        INNERMOST.set(outer);
      }
    };
  }
}

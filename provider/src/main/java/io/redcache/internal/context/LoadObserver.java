package io.redcache.internal.context;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a framework trace a cache's loads, and its waits for another caller's load. */
public interface LoadObserver {
  /** Called on the thread of the read. It must not throw. */
  Span start(Activity activity);

  /** What a span covers. */
  enum Activity {
    LOAD,
    WAIT
  }

  /** One load or wait. Its methods may be called on other threads, and must not throw. */
  interface Span {
    Span NONE = failure -> {};

    /** Calls the loader, on whichever thread runs it. */
    default <T> T around(Supplier<T> loader) {
      return loader.get();
    }

    void end(@Nullable Throwable failure);
  }
}

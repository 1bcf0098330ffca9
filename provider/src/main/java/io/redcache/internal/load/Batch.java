package io.redcache.internal.load;

import io.redcache.internal.context.LoadObserver;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The loads that one call of a loader answers. */
final class Batch<K, V> {
  final List<Load<K>> loads;
  final Loader<K, V> loader;

  /** Completes when the loads have ended, or fails with what only the leader should hear. */
  final CompletableFuture<Void> done = new CompletableFuture<>();

  final LoadObserver.Span span;

  /** Null without a hard timeout. */
  final @Nullable HardTimeout timeout;

  /** When the loader was called, if it was and statistics are kept. */
  volatile @Nullable Long startedAt;

  /** Whether the caller's thread was interrupted in the loader, other than by the hard timeout. */
  volatile boolean callerInterrupted;

  Batch(
      List<Load<K>> loads,
      Loader<K, V> loader,
      LoadObserver.Span span,
      @Nullable HardTimeout timeout) {
    this.loads = loads;
    this.loader = loader;
    this.span = span;
    this.timeout = timeout;
  }

  void queue() {
    for (Load<K> load : loads) {
      load.runner = null;
      load.queued = true;
      load.queuedOrDone().complete(null);
    }
  }

  /** Returns false if the hard timeout came first, and so found no thread to interrupt. */
  boolean enterLoader() {
    if (timeout != null && !timeout.enter()) {
      return false;
    }
    Thread thread = Thread.currentThread();
    for (Load<K> load : loads) {
      if (load.runner != thread || load.queued) {
        load.runner = thread;
        load.queued = false;
      }
      load.calledAlone = loads.size() == 1 ? Nesting.place() : null;
    }
    return true;
  }

  void leaveLoader() {
    if (!loader.blocks()) {
      loads.forEach(load -> load.runner = null);
    }
    boolean timedOut = timeout != null && timeout.leave();
    if (!timedOut && Thread.currentThread().isInterrupted()) {
      callerInterrupted = true;
    }
  }

  /** Returns true to the one thread, of those that race to end the loads, that must do so. */
  boolean end() {
    if (!loads.get(0).end()) {
      return false;
    }
    for (int i = 1; i < loads.size(); i++) {
      loads.get(i).end();
    }
    if (timeout != null) {
      timeout.cancel();
    }
    return true;
  }

  /** How long the loader has taken, or the loads have waited for it. */
  long age(long now) {
    Long started = startedAt;
    return now - (started != null ? started : loads.get(0).attempt().at());
  }
}

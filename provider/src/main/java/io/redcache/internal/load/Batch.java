package io.redcache.internal.load;

import io.redcache.internal.context.LoadObserver;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The loads that one call of a loader answers. */
final class Batch<K, V> {
  final List<Load<K>> loads;
  final Loader<K, V> loader;

  /** Completes when the loads have ended, or fails with what only the leader should hear. */
  final CompletableFuture<Void> done = new CompletableFuture<>();

  volatile @Nullable Future<?> timeout;
  volatile long startedAt;

  final LoadObserver.Span span;

  /** Whether the caller's thread was interrupted in the loader, other than by the hard timeout. */
  volatile boolean callerInterrupted;

  /** The thread in the loader. Guarded by this, so that an interrupt cannot arrive late. */
  private @Nullable Thread calling;

  private boolean interrupted;

  Batch(List<Load<K>> loads, Loader<K, V> loader, long now, LoadObserver.Span span) {
    this.span = span;
    this.loads = loads;
    this.loader = loader;
    startedAt = now;
  }

  void queue() {
    for (Load<K> load : loads) {
      load.runner = null;
      load.queued = true;
      load.queuedOrDone.complete(null);
    }
  }

  /** Returns false if the hard timeout came first, and so found no thread to interrupt. */
  synchronized boolean enterLoader() {
    if (loads.get(0).hasEnded()) {
      return false;
    }
    calling = Thread.currentThread();
    for (Load<K> load : loads) {
      load.runner = calling;
      load.queued = false;
      load.endings = Nesting.endings(calling);
      load.alone = loads.size() == 1;
    }
    return true;
  }

  synchronized void leaveLoader() {
    calling = null;
    if (!loader.blocks()) {
      loads.forEach(load -> load.runner = null);
    }
    if (interrupted) {
      // The interrupt was ours, and meant for the loader alone.
      Thread.interrupted();
    } else {
      callerInterrupted = Thread.currentThread().isInterrupted();
    }
  }

  /** Returns true to the one thread, of those that race to end the loads, that must do so. */
  synchronized boolean end() {
    if (loads.get(0).hasEnded()) {
      return false;
    }
    loads.forEach(Load::end);
    Future<?> pending = timeout;
    if (pending != null) {
      pending.cancel(false);
    }
    return true;
  }

  synchronized void interruptLoader() {
    if (calling != null) {
      interrupted = true;
      calling.interrupt();
    }
  }
}

package io.redcache.internal.load;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The loads that one call of a loader answers. */
final class Batch<K, V> {
  final List<Load<K>> loads;
  final Source<K, V> source;

  /** Completes when the loads have ended, or fails with what only the leader should hear. */
  final CompletableFuture<Void> done = new CompletableFuture<>();

  volatile @Nullable Future<?> timeout;
  volatile long startedAt;

  /** The thread in the loader. Guarded by this, so that an interrupt cannot arrive late. */
  private @Nullable Thread calling;

  private boolean interrupted;

  Batch(List<Load<K>> loads, Source<K, V> source, long now) {
    this.loads = loads;
    this.source = source;
    startedAt = now;
  }

  void handOff() {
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
    if (!source.blocks()) {
      loads.forEach(load -> load.runner = null);
    }
    if (interrupted) {
      // The interrupt was ours, and meant for the loader alone.
      Thread.interrupted();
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

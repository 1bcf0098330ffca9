package io.redcache.internal.load;

import io.redcache.internal.refresh.Bid;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One load of one key, from its election until its outcome is known. */
public final class Load<K> {
  /** A copy that no user can change. */
  final K key;

  /** Null if another node runs the load. */
  final @Nullable Bid bid;

  /** For threads that block. It has no callbacks, which a waiting thread could be made to run. */
  final CompletableFuture<Outcome> result = new CompletableFuture<>();

  /** Completes when the load is given to the executor, or has its outcome. */
  final CompletableFuture<Void> queuedOrDone = new CompletableFuture<>();

  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

  /** The thread that won the race to end the load, and so owes it an outcome. */
  private final AtomicReference<@Nullable Thread> ender = new AtomicReference<>();

  /** Whether the result starts a new lifetime even though no read missed early. */
  volatile boolean renews;

  /** The thread that the load cannot end without, if that is known. */
  volatile @Nullable Thread runner;

  /** Whether the load is waiting for a thread of the executor. */
  volatile boolean queued;

  /** Whether its loader was called for this key and no other. */
  volatile boolean alone;

  /** How many {@linkplain Nesting#endings endings} its runner was in when it called the loader. */
  volatile int endings;

  Load(K key, @Nullable Bid bid) {
    this.key = key;
    this.bid = bid;
  }

  /** Shared by all callers, so they must not complete it. It never fails. */
  public CompletableFuture<Outcome> outcome() {
    return outcome;
  }

  boolean end() {
    return ender.compareAndSet(null, Thread.currentThread());
  }

  void complete(Outcome how) {
    result.complete(how);
    queuedOrDone.complete(null);
    outcome.complete(how);
  }

  /** Whether what its thread waits for is something that this key's own value depends on. */
  boolean isInItsOwnLoader() {
    Thread thread = runner;
    return alone && !hasEnded() && thread != null && Nesting.endings(thread) == endings;
  }

  boolean hasEnded() {
    return ender.get() != null;
  }

  /** The thread that callers are waiting for, if that is known. */
  @Nullable Thread awaitedThread() {
    Thread ending = ender.get();
    return result.isDone() ? null : ending != null ? ending : runner;
  }
}

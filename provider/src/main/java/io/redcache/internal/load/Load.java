package io.redcache.internal.load;

import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.refresh.Phase;
import io.redcache.internal.store.Lease;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One load of one key, from its election until its result is known. */
final class Load<K> {
  /** A copy that no user can change. */
  final K key;

  /** The lease, which is another node's if there is no {@link #attempt}. */
  final Lease lease;

  final @Nullable Attempt attempt;

  /** For threads that block. It has no callbacks, which a waiting thread could be made to run. */
  final CompletableFuture<LoadResult> result = new CompletableFuture<>();

  /** For callbacks, which run after the threads that block have been woken. It never fails. */
  final CompletableFuture<LoadResult> announced = new CompletableFuture<>();

  /** Completes when the load is queued, or has its result. */
  final CompletableFuture<Void> queuedOrDone = new CompletableFuture<>();

  /** The thread that won the race to end the load, and so owes it a result. */
  private final AtomicReference<@Nullable Thread> ender = new AtomicReference<>();

  /** Whether the result starts a new lifetime even though no read missed early. */
  volatile boolean renews;

  /** The thread that the load cannot end without, if that is known. */
  volatile @Nullable Thread runner;

  /** Whether the load is waiting for a thread of the executor, or for its turn. */
  volatile boolean queued;

  /** Whether its loader was called for this key and no other. */
  volatile boolean alone;

  /** How many {@linkplain Nesting#endings endings} its runner was in when it called the loader. */
  volatile int endings;

  Load(K key, Lease lease, @Nullable Attempt attempt) {
    this.key = key;
    this.lease = lease;
    this.attempt = attempt;
  }

  boolean isElsewhere() {
    return attempt == null;
  }

  /** The read that began a load of this node. */
  Attempt attempt() {
    return Objects.requireNonNull(attempt);
  }

  Phase phaseAtElection() {
    return Phase.of(attempt().seen(), attempt().at());
  }

  boolean end() {
    return ender.compareAndSet(null, Thread.currentThread());
  }

  void complete(LoadResult how) {
    result.complete(how);
    queuedOrDone.complete(null);
    announced.complete(how);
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

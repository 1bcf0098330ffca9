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

  /**
   * What few loads are asked for.
   *
   * @param announced for callbacks, which run after the threads that block have been woken
   * @param queuedOrDone completes when the load is queued, or has its result
   */
  private record Signals(
      CompletableFuture<LoadResult> announced, CompletableFuture<Void> queuedOrDone) {
    void complete(LoadResult how) {
      queuedOrDone.complete(null);
      announced.complete(how);
    }
  }

  private volatile @Nullable Signals signals;

  /** The thread that won the race to end the load, and so owes it a result. */
  private final AtomicReference<@Nullable Thread> ender = new AtomicReference<>();

  /** Belongs to {@link InFlight}. */
  int place;

  /** Whether the result starts a new lifetime even though no read missed early. */
  volatile boolean renews;

  /** The thread that the load cannot end without, if that is known. */
  volatile @Nullable Thread runner;

  /** Whether the load is waiting for a thread of the executor, or for its turn. */
  volatile boolean queued;

  /**
   * Where its loader was called, if that was for this key and no other. Other threads look only
   * while the runner {@linkplain Nesting#beginWait waits}, which publishes this.
   */
  Nesting.@Nullable Place calledAlone;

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
    Signals asked = signals;
    if (asked != null) {
      asked.complete(how);
    }
  }

  /** The result, for callbacks. It never fails. */
  CompletableFuture<LoadResult> announced() {
    return signals().announced();
  }

  CompletableFuture<Void> queuedOrDone() {
    return signals().queuedOrDone();
  }

  /** Whether what its thread waits for is something that this key's own value depends on. */
  boolean isInItsOwnLoader() {
    Nesting.Place place = calledAlone;
    return place != null && !hasEnded() && runner != null && place.isCurrent();
  }

  boolean hasEnded() {
    return ender.get() != null;
  }

  /** The thread that callers are waiting for, if that is known. */
  @Nullable Thread awaitedThread() {
    Thread ending = ender.get();
    return result.isDone() ? null : ending != null ? ending : runner;
  }

  /** Made before the result is looked at, so either this or {@link #complete} sees the other. */
  private synchronized Signals signals() {
    Signals made = signals;
    if (made == null) {
      made = new Signals(new CompletableFuture<>(), new CompletableFuture<>());
      signals = made;
      if (result.isDone()) {
        made.complete(result.join());
      }
    }
    return made;
  }
}

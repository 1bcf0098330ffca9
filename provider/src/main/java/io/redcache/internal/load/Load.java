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

  final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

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

  boolean hasEnded() {
    return ender.get() != null;
  }

  /** The thread that callers are waiting for, if that is known. */
  @Nullable Thread awaitedThread() {
    Thread ending = ender.get();
    return outcome.isDone() ? null : ending != null ? ending : runner;
  }
}

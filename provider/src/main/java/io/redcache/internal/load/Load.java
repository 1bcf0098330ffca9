package io.redcache.internal.load;

import io.redcache.internal.refresh.Bid;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One load of one key, from its election until its outcome is known. */
public final class Load<K> {
  /** A copy that no user can change. */
  final K key;

  /** Null if another node runs the load. */
  final @Nullable Bid bid;

  final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

  /** Lets the loader and the hard timeout race to end the load. */
  private final AtomicBoolean ended = new AtomicBoolean();

  /** Whether the result starts a new lifetime even though no read missed early. */
  volatile boolean renews;

  /** The thread that the load cannot end without, if that is known. */
  volatile @Nullable Thread runner;

  /** Whether the load is waiting for a thread of the executor. */
  volatile boolean queued;

  /** Whether its loader call covers other keys too. */
  volatile boolean inBulk;

  /** Whether it took the key from a load that its caller could not wait for. */
  volatile boolean tookOver;

  Load(K key, @Nullable Bid bid) {
    this.key = key;
    this.bid = bid;
  }

  /** Shared by all callers, so they must not complete it. It never fails. */
  public CompletableFuture<Outcome> outcome() {
    return outcome;
  }

  boolean end() {
    runner = null;
    return ended.compareAndSet(false, true);
  }

  boolean hasEnded() {
    return ended.get();
  }
}

package io.redcache.internal.read;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.LoadObserver;
import io.redcache.internal.read.PlainRead.Result;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.refresh.LoadCap;
import io.redcache.internal.refresh.LoadCap.Turn;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.time.Nanos;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The waits of one plain read: for another caller's put, and then for a turn to load. It never
 * blocks itself. It names the next pause, which its caller sits out in whatever way it can.
 */
final class PlainWait<K, V> {
  /** Lasts until the future completes, or for {@code nanos} of real time. */
  record Pause(CompletableFuture<?> until, long nanos) {}

  /** Keeps a very short lease from being renewed without a break. */
  private static final long SHORTEST_RENEWAL = 50 * Nanos.MILLISECOND;

  private final CacheContext<K, V> context;
  private final Elections<K> elections;
  private final LoadCap cap;
  private final PlainRead<K, V> read;
  private final long deadline;
  private final boolean onOwnThread;
  private LoadObserver.@Nullable Span span;
  private @Nullable Turn turn;
  private boolean awaitsTurn;
  private long queuedAt;

  /** Takes when, on {@link System#nanoTime}, the read stops waiting for other callers. */
  PlainWait(
      CacheContext<K, V> context,
      Elections<K> elections,
      LoadCap cap,
      PlainRead<K, V> read,
      long deadline,
      boolean onOwnThread) {
    this.context = context;
    this.elections = elections;
    this.cap = cap;
    this.read = read;
    this.deadline = deadline;
    this.onOwnThread = onOwnThread;
  }

  /** The next pause, or null once the read has hit or missed. */
  @Nullable Pause next() {
    long left = deadline - System.nanoTime();
    if (read.result() == Result.PENDING && left > 0) {
      endTurn();
      return awaitLease(left);
    }
    read.giveUp();
    if (read.result() == Result.HIT) {
      endTurn();
    } else if (cap.isSet()) {
      return awaitTurn();
    }
    return null;
  }

  /** Reads the key again after a pause, since the value may have come meanwhile. */
  void resume() {
    context.checkOpen();
    Entry entry = context.store().peek(read.key());
    if (awaitsTurn && turn != null) {
      awaitsTurn = !turn.whenSettled().isDone();
      // Leases that grow with the wait keep a long queue from flooding the store with renewals.
      read.examineInQueue(entry, awaitsTurn ? context.store().now() - queuedAt : 0);
    } else {
      read.examineAfterWait(entry);
    }
    elections.hold(read);
  }

  /** Ends the waiting, and returns the turn that the caller's load has. */
  @Nullable Turn finish() {
    read.giveUp();
    endSpan(null);
    if (awaitsTurn) {
      endTurn();
    }
    return turn;
  }

  void abort(Throwable failure) {
    endTurn();
    endSpan(failure);
  }

  /** A read that has the lease wakes when half of it is left, to renew it. */
  private @Nullable Pause awaitTurn() {
    long now = context.store().now();
    if (turn == null) {
      turn = cap.ask(onOwnThread, elections.callersLease(read.key(), read.entry()));
      awaitsTurn = !turn.whenSettled().isDone();
      queuedAt = now;
    }
    Lease own = read.ownLease();
    long nanos = own == null ? Nanos.FOREVER : Math.max(SHORTEST_RENEWAL, (own.until() - now) / 2);
    return awaitsTurn ? new Pause(turn.whenSettled(), nanos) : null;
  }

  private Pause awaitLease(long left) {
    if (span == null) {
      context.statistics().count(Counter.COLD_KEY_WAITS);
      span = context.startSpan(LoadObserver.Activity.WAIT);
    }
    Lease lease = read.awaited();
    long nanos =
        lease.holder() == Lease.Holder.LOAD
            ? left
            : Math.min(left, lease.until() - context.store().now());
    CompletableFuture<Void> ended = context.store().whenLeaseEnds(read.key(), read.entry(), lease);
    // Closing ends the waits that have begun, but not a lease that was taken afterwards.
    context.checkOpen();
    return new Pause(ended, nanos);
  }

  private void endSpan(@Nullable Throwable failure) {
    if (span != null) {
      context.statistics().add(Counter.COLD_KEY_TIMEOUTS, read.result() == Result.HIT ? 0 : 1);
      span.end(failure);
      span = null;
    }
  }

  private void endTurn() {
    if (turn != null) {
      turn.end();
      turn = null;
      awaitsTurn = false;
    }
  }
}

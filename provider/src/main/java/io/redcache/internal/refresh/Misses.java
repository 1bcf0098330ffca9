package io.redcache.internal.refresh;

import io.redcache.RefreshMode;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.time.Nanos;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.cache.CacheException;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * The plain misses in this JVM that still await their put: whose they are, when they began, and
 * what becomes of those that wait for one when its caller gives up.
 */
public final class Misses<K> {
  private static final int MAX_FAILURES = 1_024;

  /** Waiters wake at once, so a failure is kept only for those on a busy machine. */
  private static final long FAILURE_MEMORY = 5 * Nanos.SECOND;

  /** Who will answer a miss. */
  public enum Answerer {
    THIS_THREAD,
    /** The next put of the key by a thread that has no miss of its own. */
    ANY_THREAD,
    /** A framework, which keeps the miss and hands it back. */
    FRAMEWORK
  }

  private record Failure(Throwable cause, long at) {}

  private final CacheContext<K, ?> context;
  private final Elections<K> elections;
  private final Advice advice;
  private final MissesByThread<K> byThread = new MissesByThread<>();
  private final LoadTimer<K> timer = new LoadTimer<>();
  private final Crowds crowds = new Crowds();

  /** By the id of the lease that was given up, oldest first. */
  private final Map<Long, Failure> failures = Collections.synchronizedMap(new LinkedHashMap<>());

  public Misses(CacheContext<K, ?> context, Elections<K> elections, Advice advice) {
    this.context = context;
    this.elections = elections;
    this.advice = advice;
  }

  /** Describes a miss, under the key's present lease if that is known. */
  public Miss<K> begin(
      K key, @Nullable Entry seen, long now, @Nullable Lease lease, boolean elected) {
    return new Miss<>(
        context.store().keys().copy(key),
        attempt(seen, now),
        lease,
        elected,
        lease != null && elections.patience().protects(key));
  }

  /** Keeps a miss for the put that will answer it, with the turn that its load has. */
  public void remember(Miss<K> miss, Answerer answerer, LoadCap.@Nullable Turn turn) {
    if (turn != null) {
      keepTurn(miss, answerer, turn);
    }
    if (miss.remembered) {
      return;
    }
    miss.remembered = true;
    Attempt attempt = miss.attempt();
    Phase phase = Phase.of(attempt.seen(), attempt.at());
    miss.keptByFramework = answerer == Answerer.FRAMEWORK;
    if (answerer == Answerer.THIS_THREAD) {
      miss.rechecks =
          phase == Phase.GONE || !(miss.isElected() || phase == Phase.WINDOW)
              ? 0
              : HibernateKeys.rechecks(miss.key);
      byThread.add(Miss.currentThread(), miss);
    } else if (answerer == Answerer.ANY_THREAD && miss.isGuarded()) {
      rememberForAnyThread(miss);
    }
    // Under full protection a cold miss is too common to time twice, and its own thread times it.
    boolean timedByItself =
        phase == Phase.GONE
            && miss.isGuarded()
            && context.configuration().getRefreshMode() != RefreshMode.ADAPTIVE;
    if (!timedByItself && (miss.isElected() || phase == Phase.WINDOW)) {
      timer.start(miss.key, attempt);
    }
    if (phase == Phase.WINDOW) {
      advice.missedEarly(attempt.at());
    }
  }

  /** Notes a miss of a key with no value that nobody waits for. */
  public void missedUnprotected(K key, @Nullable Entry seen) {
    advice.missedUnprotected(key);
    if (context.store().prefersLocks()) {
      crowds.missed(key);
    }
    if (context.configuration().getRefreshMode() == RefreshMode.ADAPTIVE
        && timer.find(key) == null) {
      timer.start(context.store().keys().copy(key), attempt(seen, context.store().now()));
    }
  }

  /** This thread's unanswered miss of a key. */
  public @Nullable Miss<K> own(K key) {
    return byThread.find(Miss.currentThread(), key);
  }

  /** Says whether the read that follows a refresher's miss must miss too, and counts it. */
  public boolean takeRecheck(Miss<K> own, @Nullable Entry entry) {
    if (own.rechecks == 0) {
      return false;
    }
    own.rechecks--;
    return Entry.unchanged(own.attempt().seen(), entry);
  }

  /**
   * Called for every use of a key other than a plain read, which shows that no re-check is coming.
   */
  public void cancelRecheck(K key) {
    Miss<K> own = own(key);
    if (own != null) {
      own.rechecks = 0;
    }
  }

  /** Takes the miss that a put or a release by this thread answers. */
  public @Nullable Miss<K> take(K key) {
    Miss<K> own = byThread.take(Miss.currentThread(), key);
    if (own != null) {
      return own;
    }
    elections.loadCap().answered(key);
    return byThread.take(Miss.NO_THREAD, key);
  }

  /** Takes back a miss whose put failed, so that a retry is guarded and a release still works. */
  public void restore(@Nullable Miss<K> miss) {
    if (miss != null) {
      byThread.add(Miss.currentThread(), miss);
    }
  }

  /** The miss from which to time a put whose thread has none. */
  public @Nullable Attempt timed(K key) {
    return timer.find(key);
  }

  /** Hears that a miss's load has ended with a put, whether or not that will be stored. */
  public void loaded(Miss<K> miss, long now) {
    endTurn(miss);
    measured(miss.attempt(), now);
  }

  public void measured(Attempt attempt, long now) {
    elections.patience().measured(now - attempt.at(), now);
  }

  /** Hears of a put, stored or not. */
  public void put(K key, boolean answersMiss) {
    advice.put(key, answersMiss);
  }

  /**
   * Whether a put that answers no known miss must read the entry all the same. A store that prefers
   * locks makes a routine put unconditionally, so a stampede's puts would undo the wider window
   * that the late refresh before them has just earned.
   */
  public boolean mustReadFirst(K key) {
    return context.store().prefersLocks() && crowds.put(key);
  }

  /** Hears that a key was written or removed. */
  public void written(K key) {
    timer.stop(key);
    elections.written(key);
  }

  /** Forgets this thread's miss, which it has answered by other means than a put. */
  public void answeredOtherwise(K key) {
    Miss<K> own = byThread.take(Miss.currentThread(), key);
    if (own != null) {
      endTurn(own);
    }
  }

  /** Gives up a miss, with the failure of its load if it had one. */
  public void release(Miss<K> miss, @Nullable Throwable failure) {
    endTurn(miss);
    Lease lease = miss.lease();
    Entry seen = miss.attempt().seen();
    if (lease == null || context.isClosed()) {
      return;
    }
    try {
      if (miss.isElected()) {
        // Before the lease ends, which wakes the waiters.
        if (failure != null) {
          keepFailure(lease, new Failure(failure, context.store().now()));
        }
        timer.stop(miss.key);
        advice.released();
        elections.release(miss.key, seen, lease, failure != null);
      } else if (failure == null) {
        elections.prolong(miss.key, seen, lease);
      }
    } catch (CacheException e) {
      // This runs in a finally block, where it would hide the caller's own result or failure.
      context.warn("a lease could not be given up, and is left to run out", e);
    }
  }

  /** The failure that a waiter shares, if the caller that it waited for reported one. */
  public @Nullable CacheLoaderException failureOf(Lease awaited, @Nullable Lease present) {
    Failure failure = failures.get(awaited.id());
    if (failure != null) {
      return new CacheLoaderException(
          context.about("the load failed: " + failure.cause()), failure.cause());
    }
    return awaited.holder() == Lease.Holder.CALLER && Elections.reportsFailure(awaited, present)
        ? new CacheLoaderException(
            context.about("the load failed on another node, whose caller got the cause"))
        : null;
  }

  public void sweep(long now) {
    timer.sweep(now);
    byThread.removeIf(miss -> miss.forgetAt() <= now);
    failures.values().removeIf(failure -> now - failure.at() >= FAILURE_MEMORY);
    advice.tick();
  }

  /** Threads keep their misses, whose puts the clearing has overtaken. */
  public void cleared() {
    timer.clear();
    elections.cleared();
  }

  public void close() {
    timer.clear();
    byThread.removeIf(miss -> true);
    failures.clear();
  }

  /** The oldest makes room, since its waiters are the likeliest to have heard. */
  private void keepFailure(Lease lease, Failure failure) {
    synchronized (failures) {
      failures.put(lease.id(), failure);
      if (failures.size() > MAX_FAILURES) {
        failures.remove(failures.keySet().iterator().next());
      }
    }
  }

  private void keepTurn(Miss<K> miss, Answerer answerer, LoadCap.Turn turn) {
    if (answerer == Answerer.ANY_THREAD) {
      turn.endWithPutOf(miss.key);
    } else if (turn.isOwn()) {
      miss.turn = turn;
    } else if (answerer == Answerer.THIS_THREAD) {
      // A thread that reads again gets an empty turn, and still has that of its earlier miss.
      Miss<K> earlier = own(miss.key);
      miss.turn = earlier == null ? null : earlier.turn;
    }
  }

  /** The earlier of two misses is kept while its lease runs, since its put may be the older. */
  private void rememberForAnyThread(Miss<K> miss) {
    Miss<K> earlier = byThread.find(Miss.NO_THREAD, miss.key);
    Lease lease = earlier == null ? null : earlier.lease();
    if (lease == null || !lease.isRunning(miss.attempt().at())) {
      byThread.add(Miss.NO_THREAD, miss);
    }
  }

  private Attempt attempt(@Nullable Entry seen, long now) {
    return new Attempt(seen, now, context.marks().position());
  }

  private static void endTurn(Miss<?> miss) {
    if (miss.turn != null) {
      miss.turn.end();
    }
  }
}

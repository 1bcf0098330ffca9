package io.redcache.internal.read;

import io.redcache.RefreshMode;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.refresh.Candidate;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.refresh.Miss;
import io.redcache.internal.refresh.Misses;
import io.redcache.internal.refresh.Phase;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Store;
import java.util.Objects;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/** One read of one key with no loader: whether it hits, misses, or has someone to wait for. */
final class PlainRead<K, V> implements Candidate<K> {
  /** What the read has come to. */
  enum Result {
    HIT,
    MISS,
    /** There is no value, and another caller is fetching one. */
    PENDING
  }

  private final CacheContext<K, V> context;
  private final Serving<K, V> serving;
  private final Elections<K> elections;
  private final Misses<K> misses;
  private final K key;
  private final boolean inBulk;

  /** This thread's earlier miss of the key, or this read's own before it waited for a turn. */
  private @Nullable Miss<K> earlier;

  private @Nullable Entry entry;
  private long now;
  private boolean refreshes;
  private @Nullable LeaseRequest request;
  private Result result = Result.MISS;
  private @Nullable Lease lease;
  private @Nullable Miss<K> miss;

  PlainRead(
      CacheContext<K, V> context,
      Serving<K, V> serving,
      Elections<K> elections,
      Misses<K> misses,
      K key,
      boolean inBulk) {
    this.context = context;
    this.serving = serving;
    this.elections = elections;
    this.misses = misses;
    this.key = key;
    this.inBulk = inBulk;
  }

  /** Looks at an entry. The read then goes to an election, which it may not need. */
  void examine(@Nullable Entry found, boolean onOwnThread) {
    entry = found;
    now = context.store().now();
    request = null;
    lease = null;
    if (miss != null) {
      earlier = miss;
    } else if (onOwnThread && Phase.of(found, now) != Phase.FRESH) {
      earlier = misses.own(key);
      if (earlier != null && misses.takeRecheck(earlier, found)) {
        missAgain(earlier);
        return;
      }
    }
    act(found, now, serving.decide(key, found, now));
  }

  /** As {@link #examine}, for a read that has been decided on. */
  void act(@Nullable Entry found, long at, Serving.Action action) {
    entry = found;
    now = at;
    miss = null;
    refreshes = action == Serving.Action.REFRESH;
    if (found == null || action == Serving.Action.LOAD) {
      examineAbsence();
    } else {
      result = Result.HIT;
      if (refreshes) {
        standToRefresh(found);
      }
    }
  }

  /**
   * Looks again while it queues for a turn, or once that has come. It renews its lease, or a waiter
   * would take that over and queue behind it, and so on while nobody loaded.
   *
   * @param extra by how much the lease outlasts the usual one
   */
  void examineInQueue(@Nullable Entry found, long extra) {
    Lease own = ownLease();
    examine(found, false);
    if (own != null && request != null && !refreshes) {
      request = elections.toRenew(key, own, found, now, extra);
    }
  }

  /** The lease that this read has won, if it has. */
  @Nullable Lease ownLease() {
    return miss != null && miss.isElected() ? miss.lease() : null;
  }

  /** Looks again after waiting for a lease. Throws if its holder failed and no value is left. */
  void examineAfterWait(@Nullable Entry found) {
    Lease awaited = Objects.requireNonNull(lease);
    long at = context.store().now();
    boolean hasValue = found != null && found.isLive(at);
    CacheLoaderException failure =
        hasValue
            ? null
            : misses.failureOf(
                awaited, context.store().isShared() ? context.store().lease(key, found) : null);
    if (failure == null) {
      examine(found, false);
    } else if (Phase.of(found, at) == Phase.GONE) {
      serving.miss(null, at);
      throw failure;
    } else {
      entry = found;
      now = at;
      result = Result.HIT;
    }
  }

  @Override
  public K key() {
    return key;
  }

  @Override
  public @Nullable LeaseRequest request() {
    return request;
  }

  @Override
  public void decided(LeaseRequest asked, KeyState state) {
    request = null;
    if (state.grants(asked)) {
      missUnder(asked.lease(), true);
    } else if (refreshes) {
      request = elections.toRefreshAgain(key, asked, state);
    } else if (!Entry.unchanged(entry, state.entry())) {
      context.checkOpen();
      examine(state.entry(), false);
    } else {
      meet(state.lease());
    }
  }

  Result result() {
    return result;
  }

  @Nullable Entry entry() {
    return entry;
  }

  /** The lease that a pending read waits for. */
  Lease awaited() {
    return Objects.requireNonNull(lease);
  }

  /** Stops waiting. The put is still guarded by the lease that was waited for. */
  void giveUp() {
    if (result == Result.PENDING) {
      missUnder(lease, false);
    }
  }

  /** The miss that a put must find. One with no lease has a record only if it must hold a turn. */
  @Nullable Miss<K> miss(boolean holdsTurn) {
    if (result == Result.MISS && miss == null && holdsTurn) {
      missUnder(null, false);
    }
    return miss;
  }

  /** Counts the read, and returns its value or null. */
  @Nullable V answer() {
    if (result == Result.HIT && entry != null) {
      return serving.hit(entry, now);
    }
    serving.miss(entry, now);
    return null;
  }

  private void standToRefresh(Entry found) {
    if (context.configuration().getRefreshMode() == RefreshMode.CLASSIC_RED && found.isLive(now)) {
      Lease mark = elections.missWithoutElection(key, found, now);
      if (mark != null) {
        missUnder(mark, false);
      }
    } else {
      Store<K, V> store = context.store();
      request =
          elections.toRefresh(
              key,
              found,
              inBulk ? store.knownLease(key, found) : store.recentLease(key, found),
              now,
              Holder.CALLER);
    }
  }

  private void examineAbsence() {
    result = Result.MISS;
    // In the reserve, a lease that nobody answers is how we learn that the backend is failing.
    if (elections.patience().electsWhenCold(key) || Phase.of(entry, now) == Phase.RESERVE) {
      request = elections.over(key, null, entry, now, Holder.CALLER);
    } else if (earlier == null) {
      misses.missedUnprotected(key, entry);
    }
  }

  /** Goes on from the lease that an election found on a key with no value. */
  private void meet(@Nullable Lease found) {
    now = context.store().now();
    Lease own = earlier == null || !earlier.isElected() ? null : earlier.lease();
    if (found == null
        || !found.isRunning(now)
        || (found.holder() == Holder.BACKOFF && !Elections.isOpenToAll(found))) {
      request = elections.over(key, found, entry, now, Holder.CALLER);
    } else if (earlier != null && own != null && own.id() == found.id()) {
      missAgain(earlier);
    } else if (found.holder() == Holder.BACKOFF || context.store().isLockedByCurrentThread(key)) {
      missUnder(found, false);
    } else {
      result = Result.PENDING;
      lease = found;
    }
  }

  private void missUnder(@Nullable Lease under, boolean elected) {
    result = Result.MISS;
    miss = misses.begin(key, entry, now, under, elected);
  }

  private void missAgain(Miss<K> same) {
    result = Result.MISS;
    miss = same;
  }
}

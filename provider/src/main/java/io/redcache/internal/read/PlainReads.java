package io.redcache.internal.read;

import io.redcache.RefreshMode;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.refresh.Bid;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.refresh.Misses;
import io.redcache.internal.refresh.Phase;
import io.redcache.internal.refresh.Refreshing;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.Store;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads with no loader, whose caller is expected to answer a miss with a put. */
public final class PlainReads<K, V> {
  private enum Result {
    HIT,
    MISS,

    /** A miss that makes the caller the key's refresher. */
    ELECTED,

    /** There is no value, and another caller is fetching one. */
    PENDING
  }

  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Judge<K, V> judge;
  private final Elections<K> elections;
  private final Misses<K> misses;
  private final RefreshMode mode;
  private final long coldKeyWait;

  public PlainReads(CacheContext<K, V> context, Refreshing<K> refreshing, Judge<K, V> judge) {
    this.context = context;
    this.judge = judge;
    store = context.store();
    elections = refreshing.elections();
    misses = refreshing.misses();
    mode = context.configuration().getRefreshMode();
    coldKeyWait = Nanos.orZero(context.configuration().getColdKeyWait());
  }

  public @Nullable V get(K key) {
    Entry entry = store.get(key);
    long now = store.now();
    Result result = read(key, entry, now, true);
    return result == Result.PENDING && coldKeyWait > 0
        ? await(key, System.nanoTime())
        : answer(result, entry, now);
  }

  /** For a caller that must not block, and whose thread says nothing of who reads next. */
  public @Nullable V getNow(K key) {
    misses.cancelRecheck(key);
    Entry entry = store.get(key);
    long now = store.now();
    return answer(read(key, entry, now, false), entry, now);
  }

  public Map<K, V> getAll(List<K> keys) {
    Map<K, Entry> entries = store.getAll(keys);
    long now = store.now();
    Map<K, V> values = new HashMap<>();
    List<K> pending = new ArrayList<>();
    boolean elected = false;
    for (K key : keys) {
      Entry entry = entries.get(key);
      Result result = read(key, entry, now, true);
      elected |= result == Result.ELECTED;
      if (result == Result.PENDING && coldKeyWait > 0) {
        pending.add(key);
      } else {
        values.computeIfAbsent(key, unused -> answer(result, entry, now));
      }
    }
    long since = System.nanoTime();
    for (K key : pending) {
      // Others wait for our put, so we must not wait for theirs.
      V value = elected ? answer(Result.MISS, null, now) : await(key, since);
      elected |= value == null;
      values.computeIfAbsent(key, unused -> value);
    }
    return values;
  }

  private Result read(K key, @Nullable Entry entry, long now, boolean recheck) {
    if (Phase.of(entry, now) != Phase.FRESH && misses.takeRecheck(key, entry)) {
      return Result.ELECTED;
    }
    Verdict verdict = entry == null ? Verdict.MISS : judge.judge(key, entry, now);
    if (entry == null || verdict == Verdict.MISS) {
      return missCold(key, entry, now, recheck);
    }
    if (verdict == Verdict.SERVE || !winsRefresh(key, entry, now)) {
      return Result.HIT;
    }
    misses.elected(key, entry, now, recheck);
    return Result.ELECTED;
  }

  private boolean winsRefresh(K key, Entry entry, long now) {
    if (mode == RefreshMode.CLASSIC_RED && entry.isLive(now)) {
      return elections.missWithoutElection(key, entry, now);
    }
    Bid bid = elections.bidToRefresh(key, entry, now, Holder.CALLER);
    return bid != null && elections.place(key, bid);
  }

  private Result missCold(K key, @Nullable Entry entry, long now, boolean recheck) {
    // In the reserve, a lease that nobody answers is how we learn that the backend is failing.
    if (coldKeyWait == 0 && Phase.of(entry, now) != Phase.RESERVE) {
      if (mode == RefreshMode.ADAPTIVE) {
        misses.timeColdMiss(key, entry, now);
      }
      return Result.MISS;
    }
    Lease lease = store.lease(key, entry);
    if (lease != null && lease.isRunning(now) && lease.holder() != Holder.BACKOFF) {
      boolean own = misses.isRefresher(key) && lease.holder() == Holder.CALLER;
      return own || store.isLockedByCurrentThread(key) ? Result.MISS : Result.PENDING;
    }
    if (!elections.place(key, elections.bidOver(lease, entry, now, Holder.CALLER))) {
      return Result.PENDING;
    }
    misses.elected(key, entry, now, recheck);
    return Result.ELECTED;
  }

  /** Waits for another caller's put, and takes over if that caller's lease runs out first. */
  private @Nullable V await(K key, long since) {
    context.statistics().count(Counter.COLD_KEY_WAITS);
    while (true) {
      context.checkOpen();
      Entry entry = store.peek(key);
      long now = store.now();
      Result result = read(key, entry, now, true);
      long left = coldKeyWait - (System.nanoTime() - since);
      if (result != Result.PENDING || left <= 0 || !awaitLease(key, entry, now, left)) {
        context.statistics().add(Counter.COLD_KEY_TIMEOUTS, result == Result.HIT ? 0 : 1);
        return answer(result, entry, now);
      }
    }
  }

  /** Returns false if interrupted. */
  private boolean awaitLease(K key, @Nullable Entry entry, long now, long limit) {
    Lease lease = store.lease(key, entry);
    // A put between our two reads means that this lease is not the one we were waiting for.
    if (lease == null || !Entry.unchanged(entry, store.peek(key))) {
      return true;
    }
    long nanos = lease.holder() == Holder.LOAD ? limit : Math.min(limit, lease.until() - now);
    try {
      store.whenLeaseEnds(key, entry, lease).get(nanos, TimeUnit.NANOSECONDS);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private @Nullable V answer(Result result, @Nullable Entry entry, long now) {
    if (result == Result.HIT && entry != null) {
      return judge.hit(entry, now);
    }
    judge.miss(entry, now);
    return null;
  }
}

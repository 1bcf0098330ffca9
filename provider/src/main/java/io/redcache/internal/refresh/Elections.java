package io.redcache.internal.refresh;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.time.Nanos;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Chooses refreshers. An election is one compare-and-set on the key's lease, followed by a second
 * read of the entry: the last refresher may have written, and so freed the lease, since the first.
 */
public final class Elections<K> {
  private final CacheContext<K, ?> context;
  private final Store<K, ?> store;
  private final long leaseTimeout;
  private final long coldLease;
  private final @Nullable RefreshCap<K> cap;

  public Elections(CacheContext<K, ?> context) {
    RedCacheConfiguration<K, ?> configuration = context.configuration();
    this.context = context;
    store = context.store();
    leaseTimeout = Nanos.orZero(configuration.getLeaseTimeout());
    long coldKeyWait = Nanos.orZero(configuration.getColdKeyWait());
    coldLease = coldKeyWait > 0 ? coldKeyWait : RefreshPolicy.USUAL_LEASE;
    int limit = configuration.getMaxConcurrentRefreshes().orElse(0);
    cap = limit == 0 ? null : new RefreshCap<>(limit);
  }

  /** Draws whether a read of an entry in its window should miss. */
  public boolean drawsEarlyMiss(Entry entry, long now) {
    return RefreshPolicy.missesEarly(entry, now, context.draw());
  }

  /** Whether the last attempt to refresh an entry failed or was abandoned. */
  public boolean isFailing(K key, Entry entry, long now) {
    return failures(store.recentLease(key, entry), now) > 0;
  }

  /**
   * Prepares a bid to refresh an entry that can still be served.
   *
   * @return null if a refresh is under way or backing off, or the cap is reached
   */
  public @Nullable Bid bidToRefresh(K key, Entry entry, long now, Holder holder) {
    Lease previous = store.recentLease(key, entry);
    if (previous != null && previous.isRunning(now)) {
      return null;
    }
    Lease lease = next(previous, entry, now, holder, entry.isLive(now));
    return cap == null || admit(cap, key, lease, now) ? new Bid(entry, previous, lease, now) : null;
  }

  /** Prepares a bid that replaces {@code previous}, running or not, and that no cap holds back. */
  public Bid bidOver(@Nullable Lease previous, @Nullable Entry entry, long now, Holder holder) {
    return new Bid(entry, previous, next(previous, entry, now, holder, false), now);
  }

  /** Holds the election. Every bid must be placed. */
  public boolean place(K key, Bid bid) {
    boolean leased = false;
    boolean won = false;
    try {
      leased = store.replaceLease(key, bid.seen(), bid.previous(), bid.lease());
      won = leased && Entry.unchanged(bid.seen(), store.peek(key));
    } finally {
      if (!won) {
        finish(key, bid);
        if (leased) {
          store.replaceLease(key, bid.seen(), bid.lease(), null);
        }
      }
    }
    if (won && bid.previous() != null && bid.previous().isAbandoned(bid.at())) {
      context.statistics().count(Counter.EXPIRED_LEASES);
    }
    return won;
  }

  /**
   * Lets a read miss early whoever else has, and marks the key so that the next put renews it.
   *
   * @return false if the cap holds the miss back
   */
  public boolean missWithoutElection(K key, Entry entry, long now) {
    if (cap != null
        && !cap.covers(key, now)
        && !admit(cap, key, next(null, entry, now, Holder.CALLER, true), now)) {
      return false;
    }
    Lease previous = store.recentLease(key, entry);
    if (previous == null || !(previous.renews() || previous.holder() == Holder.LOAD)) {
      Lease mark = new Lease(newId(), Holder.BACKOFF, now, true, failures(previous, now));
      place(key, new Bid(entry, previous, mark, now));
    }
    return true;
  }

  /** Whether a read has missed early in this entry's lifetime, on any thread or node. */
  public boolean hasMissedEarly(K key, Entry entry, long now) {
    if (entry.lifetime().missedEarly()) {
      return true;
    }
    Lease lease = now < entry.refreshAt() ? null : store.lease(key, entry);
    return lease != null && lease.renews();
  }

  /** Turns a load's lease into a pause, which grows if the load failed. */
  public void backOff(K key, Bid bid, boolean failed) {
    Lease lease = bid.lease();
    Entry seen = bid.seen();
    long now = store.now();
    int failures = lease.failures() + (failed ? 1 : 0);
    long pause = seen == null ? Nanos.SECOND : RefreshPolicy.backoff(seen, now, failures);
    store.replaceLease(
        key,
        seen,
        lease,
        new Lease(newId(), Holder.BACKOFF, Nanos.plus(now, pause), lease.renews(), failures));
  }

  /**
   * Takes the lease from any load in flight, so that it is not stored. One that is already being
   * stored is waited for, because its write would end the lease of whoever comes next.
   */
  public void stopLoad(K key) {
    Lease lease = store.lease(key, store.peek(key));
    if (lease != null && lease.holder() == Holder.LOAD) {
      try (Slot slot = store.lock(key)) {
        Lease spent = new Lease(newId(), Holder.BACKOFF, store.now(), lease.renews(), 0);
        store.replaceLease(key, slot.entry(), lease, spent);
      }
    }
  }

  /** Frees the place under the cap that a bid took, if it took one. */
  public void finish(K key, Bid bid) {
    if (cap != null) {
      cap.release(key, bid.lease());
    }
  }

  public void written(K key) {
    if (cap != null) {
      cap.written(key);
    }
  }

  public void cleared() {
    if (cap != null) {
      cap.cleared();
    }
  }

  private boolean admit(RefreshCap<K> places, K key, Lease lease, long now) {
    boolean admitted = !places.isFull(now) && places.tryAcquire(store.keys().copy(key), lease, now);
    context.statistics().add(Counter.DEFERRED_REFRESHES, !admitted && places.isFull(now) ? 1 : 0);
    return admitted;
  }

  private Lease next(
      @Nullable Lease previous, @Nullable Entry entry, long now, Holder holder, boolean early) {
    int failures = failures(previous, now);
    boolean renews = early || (previous != null && previous.renews());
    return new Lease(
        newId(), holder, Nanos.plus(now, length(entry, now, failures, holder)), renews, failures);
  }

  private long length(@Nullable Entry entry, long now, int failures, Holder holder) {
    if (entry == null || Phase.of(entry, now) == Phase.GONE) {
      return leaseTimeout > 0 ? leaseTimeout : coldLease;
    }
    long length = leaseTimeout > 0 ? leaseTimeout : RefreshPolicy.leaseLength(entry, now, failures);
    // A caller cannot report a failure, so in an outage its lease doubles as the backoff.
    boolean outage = holder == Holder.CALLER && failures > 0 && entry.lifetime().reserve() > 0;
    return outage ? Math.max(length, RefreshPolicy.backoff(entry, now, failures)) : length;
  }

  private static int failures(@Nullable Lease lease, long now) {
    return lease == null ? 0 : lease.failures() + (lease.isAbandoned(now) ? 1 : 0);
  }

  private static long newId() {
    return ThreadLocalRandom.current().nextLong();
  }
}

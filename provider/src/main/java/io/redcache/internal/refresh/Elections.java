package io.redcache.internal.refresh;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.time.Nanos;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Chooses refreshers: says what lease a caller may ask for, holds the election, and turns a lease
 * that is given up into a pause. The package's note has the life of a lease.
 */
public final class Elections<K> {
  /** How long the pause of a key with no value lasts. */
  private static final long MOMENT = Nanos.SECOND;

  private static final long LINE = 0xFFFF_FFFF_0000_0000L;

  private final CacheContext<K, ?> context;
  private final Store<K, ?> store;
  private final Patience patience;
  private final LoadCap loadCap;
  private final long leaseTimeout;
  private final @Nullable RefreshCap<K> cap;

  public Elections(CacheContext<K, ?> context, LoadCap loadCap) {
    RedCacheConfiguration<K, ?> configuration = context.configuration();
    this.context = context;
    this.loadCap = loadCap;
    store = context.store();
    patience = new Patience(context);
    leaseTimeout = Nanos.orZero(configuration.getLeaseTimeout());
    int limit = configuration.getMaxConcurrentRefreshes().orElse(0);
    cap = limit == 0 ? null : new RefreshCap<>(limit);
  }

  LoadCap loadCap() {
    return loadCap;
  }

  public Patience patience() {
    return patience;
  }

  /** How long a caller that misses a key now is given to put it. */
  public long callersLease(K key, @Nullable Entry entry) {
    return length(key, entry, store.now(), 0, Holder.CALLER);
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
   * The request to refresh an entry that can still be served. It must go to an election.
   *
   * @return null if a refresh is under way or backing off, or a cap is reached
   */
  public @Nullable LeaseRequest toRefresh(
      K key, Entry entry, @Nullable Lease previous, long now, Holder holder) {
    if ((previous != null && previous.isRunning(now)) || isOutOfTurns()) {
      return null;
    }
    Lease lease = next(key, previous, entry, now, holder, entry.isLive(now));
    return cap == null || admit(cap, key, lease, now)
        ? new LeaseRequest(entry, previous, lease, now)
        : null;
  }

  /** As {@link #toRefresh}, after an election that was lost only to a lease that had run out. */
  public @Nullable LeaseRequest toRefreshAgain(K key, LeaseRequest lost, KeyState state) {
    Entry seen = lost.seen();
    return seen != null
            && lost.previous() == null
            && state.lease() != null
            && Entry.unchanged(seen, state.entry())
        ? toRefresh(key, seen, state.lease(), lost.at(), lost.lease().holder())
        : null;
  }

  /** A request that replaces {@code previous}, running or not, and that no cap holds back. */
  public LeaseRequest over(
      K key, @Nullable Lease previous, @Nullable Entry entry, long now, Holder holder) {
    return new LeaseRequest(entry, previous, next(key, previous, entry, now, holder, false), now);
  }

  /**
   * As {@link #over}, for a caller that replaces its own lease with one that is {@code extra}
   * longer than usual.
   */
  public LeaseRequest toRenew(K key, Lease own, @Nullable Entry entry, long now, long extra) {
    Lease usual = next(key, own, entry, now, Holder.CALLER, false);
    Lease longer =
        new Lease(
            usual.id(),
            usual.holder(),
            Nanos.plus(usual.until(), extra),
            usual.renews(),
            usual.failures());
    return new LeaseRequest(entry, own, longer, now);
  }

  /** Holds elections until the candidate knows its part. */
  public void hold(Candidate<K> candidate) {
    try {
      for (var request = candidate.request(); request != null; request = candidate.request()) {
        decide(candidate, request, store.elect(candidate.key(), request));
      }
    } catch (RuntimeException | Error e) {
      withdraw(candidate);
      throw e;
    }
  }

  /** As {@link #hold}, with one step of the store for each round. */
  public void holdAll(Collection<? extends Candidate<K>> candidates) {
    try {
      for (var round = requests(candidates); !round.isEmpty(); round = requests(candidates)) {
        Map<K, KeyState> states = store.electAll(round);
        // Winners first: they only take note, so nothing can fail before each knows of its lease.
        for (boolean winners : List.of(true, false)) {
          for (Candidate<K> candidate : candidates) {
            LeaseRequest request = round.get(candidate.key());
            KeyState state = states.get(candidate.key());
            if (request != null && state != null && state.grants(request) == winners) {
              decide(candidate, request, state);
            }
          }
        }
      }
    } catch (RuntimeException | Error e) {
      candidates.forEach(this::withdraw);
      throw e;
    }
  }

  /** Undoes a request that will not go to an election after all. */
  public void withdraw(Candidate<K> candidate) {
    LeaseRequest request = candidate.request();
    if (request != null) {
      finish(candidate.key(), request.lease());
      candidate.withdraw();
    }
  }

  /**
   * Lets a read miss early whoever else has, and marks the key so that the next put renews it.
   *
   * @return the key's lease, or null if a cap holds the miss back or the key has been written
   */
  public @Nullable Lease missWithoutElection(K key, Entry entry, long now) {
    if (isOutOfTurns()
        || (cap != null
            && !cap.covers(key, now)
            && !admit(cap, key, next(key, null, entry, now, Holder.CALLER, true), now))) {
      return null;
    }
    Lease previous = store.recentLease(key, entry);
    if (previous != null && (previous.renews() || previous.holder() == Holder.LOAD)) {
      return previous;
    }
    Lease mark = new Lease(idAfter(previous), Holder.BACKOFF, now, true, failures(previous, now));
    KeyState state = store.elect(key, new LeaseRequest(entry, previous, mark, now));
    return Entry.unchanged(entry, state.entry()) ? state.lease() : null;
  }

  /** Whether a read has missed early in this entry's lifetime, on any thread or node. */
  public boolean hasMissedEarly(K key, Entry entry, long now) {
    if (entry.lifetime().missedEarly()) {
      return true;
    }
    Lease lease = now < entry.refreshAt() ? null : store.lease(key, entry);
    return lease != null && lease.renews();
  }

  /** The request that turns a load's lease into a pause, which grows if the load failed. */
  public LeaseRequest toBackOff(@Nullable Entry seen, Lease lease, boolean failed) {
    long now = store.now();
    int failures = lease.failures() + (failed ? 1 : 0);
    // With no value, a pause that follows no failure would tell plain reads not to wait.
    long pause = !failed && Phase.of(seen, now) == Phase.GONE ? 0 : pause(seen, now, failures);
    return new LeaseRequest(seen, lease, paused(lease, now, pause, failures), now);
  }

  /**
   * Turns a caller's lease into a pause. While a key with no value has a pause with no failure,
   * nobody waits on it.
   */
  void release(K key, @Nullable Entry seen, Lease lease, boolean failed) {
    long now = store.now();
    boolean cold = Phase.of(seen, now) == Phase.GONE;
    int failures = failed ? lease.failures() + 1 : cold ? 0 : lease.failures();
    long pause = cold ? MOMENT : pause(seen, now, failures);
    try {
      store.replaceLease(key, seen, lease, paused(lease, now, pause, failures));
    } finally {
      finish(key, lease);
    }
  }

  /** Prolongs a pause in which nobody waits, if it is half over and callers still store nothing. */
  void prolong(K key, @Nullable Entry seen, Lease pause) {
    if (isOpenToAll(pause)
        && Phase.of(seen, store.now()) == Phase.GONE
        && pause.until() - store.now() < MOMENT / 2) {
      release(key, seen, pause, false);
    }
  }

  /** Whether, while this lease runs, every plain read of a key with no value misses at once. */
  public static boolean isOpenToAll(Lease lease) {
    return lease.holder() == Holder.BACKOFF && lease.failures() == 0;
  }

  /** Whether the holder of {@code awaited} gave it up with a failure, on any node. */
  static boolean reportsFailure(Lease awaited, @Nullable Lease present) {
    return present != null
        && present.id() == pauseId(awaited)
        && present.failures() > awaited.failures();
  }

  /**
   * Takes the lease from any load in flight, so that it is not stored. One that is already being
   * stored is waited for, because its write would end the lease of whoever comes next.
   */
  public void stopLoad(K key) {
    Lease lease = store.lease(key, store.peek(key));
    if (lease != null && lease.holder() == Holder.LOAD) {
      try (Slot slot = store.lock(key)) {
        store.replaceLease(key, slot.entry(), lease, paused(lease, store.now(), 0, 0));
      }
    }
  }

  /** Frees the place under the cap that a lease took, if it took one. */
  public void finish(K key, Lease lease) {
    if (cap != null) {
      cap.release(key, lease);
    }
  }

  void written(K key) {
    if (cap != null) {
      cap.written(key);
    }
  }

  void cleared() {
    if (cap != null) {
      cap.cleared();
    }
  }

  private void decide(Candidate<K> candidate, LeaseRequest request, KeyState state) {
    Lease previous = request.previous();
    if (!state.grants(request)) {
      finish(candidate.key(), request.lease());
    } else if (previous != null && previous.isAbandoned(request.at())) {
      context.statistics().count(Counter.EXPIRED_LEASES);
    }
    candidate.decided(request, state);
  }

  private Map<K, LeaseRequest> requests(Collection<? extends Candidate<K>> candidates) {
    Map<K, LeaseRequest> requests = new LinkedHashMap<>();
    candidates.forEach(each -> requests.computeIfAbsent(each.key(), unused -> each.request()));
    return requests;
  }

  /** A read that has a value to serve does not queue for a turn to load. */
  private boolean isOutOfTurns() {
    boolean full = loadCap.isFull();
    if (full) {
      context.statistics().count(Counter.DEFERRED_REFRESHES);
    }
    return full;
  }

  private boolean admit(RefreshCap<K> places, K key, Lease lease, long now) {
    boolean admitted = !places.isFull(now) && places.tryAcquire(store.keys().copy(key), lease, now);
    context.statistics().add(Counter.DEFERRED_REFRESHES, !admitted && places.isFull(now) ? 1 : 0);
    return admitted;
  }

  private Lease next(
      K key,
      @Nullable Lease previous,
      @Nullable Entry entry,
      long now,
      Holder holder,
      boolean early) {
    int failures = failures(previous, now);
    boolean renews = early || (previous != null && previous.renews());
    long until = Nanos.plus(now, length(key, entry, now, failures, holder));
    return new Lease(idAfter(previous), holder, until, renews, failures);
  }

  private long length(K key, @Nullable Entry entry, long now, int failures, Holder holder) {
    if (entry == null || Phase.of(entry, now) == Phase.GONE) {
      return leaseTimeout > 0 ? leaseTimeout : patience.coldLease(key, entry, holder);
    }
    long length = leaseTimeout > 0 ? leaseTimeout : RefreshPolicy.leaseLength(entry, now, failures);
    if (holder != Holder.CALLER) {
      return length;
    }
    // A caller need not report a failure, so in an outage its lease doubles as the backoff.
    if (failures > 0 && entry.lifetime().reserve() > 0) {
      length = Math.max(length, RefreshPolicy.backoff(entry, now, failures));
    }
    if (leaseTimeout > 0 || !patience.protects(key)) {
      return length;
    }
    // Once there is no value, others wait for this lease as they do for that of a cold key.
    long servable = RefreshPolicy.servableFor(entry, now, failures);
    return Math.max(patience.coldLease(key, entry, holder), Math.min(length, servable));
  }

  private static long pause(@Nullable Entry seen, long now, int failures) {
    return seen == null ? MOMENT : RefreshPolicy.backoff(seen, now, failures);
  }

  private static Lease paused(Lease lease, long now, long pause, int failures) {
    return new Lease(
        pauseId(lease), Holder.BACKOFF, Nanos.plus(now, pause), lease.renews(), failures);
  }

  /** Derived from the lease, so that its waiters can tell its holder's report from any other. */
  private static long pauseId(Lease lease) {
    return (lease.id() & LINE) | ((lease.id() + 1) & ~LINE);
  }

  private static long idAfter(@Nullable Lease previous) {
    long random = ThreadLocalRandom.current().nextLong();
    return previous == null ? random : (previous.id() & LINE) | (random & ~LINE);
  }

  private static int failures(@Nullable Lease lease, long now) {
    return lease == null ? 0 : lease.failures() + (lease.isAbandoned(now) ? 1 : 0);
  }
}

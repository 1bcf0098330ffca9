package io.redcache.internal.load;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.refresh.Candidate;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.LeaseRequest;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A caller that wants a key loaded. After its election it leads a load, follows one, or has no part
 * because it lost a refresh or the key has changed.
 */
public final class LoadCandidate<K> implements Candidate<K> {
  /** What the caller does about a lease that is in its way. */
  enum Aim {
    /** It has a value to serve, and gives way to any running lease. */
    REFRESH,
    /** It has none, so it follows a load, and takes the lease from anyone else. */
    SHARE,
    /** It takes the lease even from a load, as a write would. */
    REPLACE
  }

  private final CacheContext<K, ?> context;
  private final Elections<K> elections;
  private final InFlight<K> inFlight;
  private final K key;
  private final Aim aim;
  private @Nullable LeaseRequest request;
  private @Nullable Load<K> load;
  private boolean leads;
  private @Nullable Entry entry;

  /** The key must be a copy that no user can change. */
  LoadCandidate(
      CacheContext<K, ?> context,
      Elections<K> elections,
      InFlight<K> inFlight,
      K key,
      Aim aim,
      LeaseRequest first) {
    this.context = context;
    this.elections = elections;
    this.inFlight = inFlight;
    this.key = key;
    this.aim = aim;
    ask(first);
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
    entry = state.entry();
    if (state.grants(asked)) {
      request = null;
      leads = true;
      return;
    }
    withdraw();
    context.checkOpen();
    Lease lease = state.lease();
    if (aim == Aim.REFRESH) {
      ask(elections.toRefreshAgain(key, asked, state));
      return;
    }
    if (aim == Aim.SHARE && !Entry.unchanged(asked.seen(), entry)) {
      return;
    }
    if (aim == Aim.SHARE && lease != null && mayFollow(lease)) {
      load = inFlight.find(key, entry, lease);
      if (load == null) {
        entry = context.store().peek(key);
      }
    } else {
      ask(elections.over(key, lease, entry, context.store().now(), Holder.LOAD));
    }
  }

  @Override
  public void withdraw() {
    Load<K> listed = load;
    request = null;
    load = null;
    if (listed != null && listed.end()) {
      inFlight.finish(listed, new LoadResult.ReadAgain());
    }
  }

  public boolean hasLoad() {
    return load != null;
  }

  /** Whether this caller must run or abandon the load. */
  public boolean leads() {
    return leads;
  }

  /** The key's entry as the election found it. */
  public @Nullable Entry entry() {
    return entry;
  }

  /** The load's result for this caller. It never fails. */
  public CompletableFuture<LoadResult> whenDone() {
    return load().announced().thenApply(this::ownPartOf);
  }

  Load<K> load() {
    return Objects.requireNonNull(load);
  }

  LoadResult ownPartOf(LoadResult result) {
    if (result instanceof LoadResult.LeaderOnly only) {
      return leads ? only.result() : new LoadResult.ReadAgain();
    }
    return result;
  }

  /** A load could not be stored while we waited for it with its key locked. */
  private boolean mayFollow(Lease lease) {
    return lease.holder() == Holder.LOAD && !context.store().isLockedByCurrentThread(key);
  }

  private void ask(@Nullable LeaseRequest next) {
    load = next == null ? null : inFlight.list(key, next);
    request = next;
  }
}

package io.redcache.internal.load;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.refresh.Bid;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.Store;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * The loads in flight, by the id of their lease.
 *
 * <p>A caller finds a load only through the key's present lease. Any write or removal ends that
 * lease, so a read that begins afterwards cannot join the load, on this node or any other. A load
 * is listed before its lease is taken and until that is given up, so a lease with no load here
 * belongs to another node.
 */
public final class Loads<K> {
  private final Map<Long, Load<K>> inFlight = new ConcurrentHashMap<>();
  private final CacheContext<K, ?> context;
  private final Store<K, ?> store;
  private final Elections<K> elections;

  public Loads(CacheContext<K, ?> context, Elections<K> elections) {
    this.context = context;
    this.elections = elections;
    store = context.store();
  }

  /** Stands for election to refresh an entry that can still be served. Null means it was lost. */
  public @Nullable Claim<K> claimRefresh(K key, Entry entry, long now) {
    Bid bid = elections.bidToRefresh(key, entry, now, Holder.LOAD);
    return bid == null ? null : lead(key, bid);
  }

  /** Joins the key's load, or begins one. Null means that something changed: read again. */
  public @Nullable Claim<K> claim(K key, @Nullable Entry entry, long now) {
    Lease lease = store.lease(key, entry);
    // That load could not be stored while we wait for it with the key locked.
    if (lease == null || lease.holder() != Holder.LOAD || store.isLockedByCurrentThread(key)) {
      return lead(key, elections.bidOver(lease, entry, now, Holder.LOAD));
    }
    Load<K> load = inFlight.get(lease.id());
    if (load == null) {
      load = followElsewhere(key, entry, lease);
    }
    return load == null ? null : new Claim<>(load, false);
  }

  /** Begins a load that beats any in flight, as a write would. */
  public Claim<K> takeOver(K key) {
    while (true) {
      context.checkOpen();
      Entry entry = store.peek(key);
      Bid bid = elections.bidOver(store.lease(key, entry), entry, store.now(), Holder.LOAD);
      Claim<K> claim = lead(key, bid);
      if (claim != null) {
        return claim;
      }
    }
  }

  /** Unlists a load whose lease is gone, and wakes its callers. */
  void finish(Load<K> load, Bid bid, Outcome outcome) {
    elections.finish(load.key, bid);
    inFlight.remove(bid.lease().id());
    load.complete(outcome);
  }

  private @Nullable Claim<K> lead(K key, Bid bid) {
    Load<K> load = new Load<>(store.keys().copy(key), bid);
    load.runner = Thread.currentThread();
    inFlight.put(bid.lease().id(), load);
    boolean won = false;
    try {
      won = elections.place(load.key, bid);
      return won ? new Claim<>(load, true) : null;
    } finally {
      if (!won) {
        load.end();
        finish(load, bid, new Outcome.ReadAgain());
      }
    }
  }

  private @Nullable Load<K> followElsewhere(K key, @Nullable Entry entry, Lease lease) {
    CompletableFuture<Void> ended = store.whenLeaseEnds(key, entry, lease);
    // Closing ends the waits that have begun, but not a lease that was taken afterwards.
    context.checkOpen();
    if (ended.isDone()) {
      return null;
    }
    Load<K> load = new Load<>(store.keys().copy(key), null);
    Load<K> earlier = inFlight.putIfAbsent(lease.id(), load);
    if (earlier != null) {
      return earlier;
    }
    var unused =
        ended.whenCompleteAsync(
            (nothing, failure) -> {
              inFlight.remove(lease.id());
              load.end();
              load.complete(outcomeElsewhere(load.key));
            },
            context.background());
    return load;
  }

  private Outcome outcomeElsewhere(K key) {
    try {
      Lease lease = context.isClosed() ? null : store.lease(key, store.peek(key));
      if (lease != null && lease.holder() == Holder.BACKOFF && lease.failures() > 0) {
        return new Outcome.Failed(
            new CacheLoaderException(
                context.about("the load failed on another node, whose caller got the cause")));
      }
      return new Outcome.ReadAgain();
    } catch (Throwable e) {
      return new Outcome.Failed(
          new CacheLoaderException(context.about("lost track of another node's load: " + e), e));
    }
  }
}

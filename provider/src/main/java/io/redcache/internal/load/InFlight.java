package io.redcache.internal.load;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Store;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * The loads in flight that this node leads or follows, by the id of their lease. Few are ever
 * looked up, so each thread lists one in a place of its own, and only further ones go in a shared
 * map.
 */
final class InFlight<K> {
  private static final int PLACES = 8;

  /** Keeps places a cache line apart. */
  private static final int STRIDE = 16;

  private final AtomicReferenceArray<@Nullable Load<K>> places =
      new AtomicReferenceArray<>((PLACES + 1) * STRIDE);
  private final Map<Long, Load<K>> loads = new ConcurrentHashMap<>();
  private final CacheContext<K, ?> context;
  private final Store<K, ?> store;
  private final Elections<K> elections;

  InFlight(CacheContext<K, ?> context, Elections<K> elections) {
    this.context = context;
    this.elections = elections;
    store = context.store();
  }

  /** Lists a load that this thread is about to ask the lease for. */
  Load<K> list(K key, LeaseRequest request) {
    Load<K> load =
        new Load<>(
            key,
            request.lease(),
            new Attempt(request.seen(), request.at(), context.marks().position()));
    load.runner = Thread.currentThread();
    load.place = (int) (Thread.currentThread().getId() % PLACES + 1) * STRIDE;
    if (!places.compareAndSet(load.place, null, load)) {
      loads.put(request.lease().id(), load);
    }
    return load;
  }

  /** Unlists a load whose lease is gone, and wakes its callers. */
  void finish(Load<K> load, LoadResult result) {
    elections.finish(load.key, load.lease);
    if (places.get(load.place) == load) {
      places.setRelease(load.place, null);
    } else {
      loads.remove(load.lease.id());
    }
    load.complete(result);
  }

  /** The load that holds a lease, here or on another node. Null means that it has just ended. */
  @Nullable Load<K> find(K key, @Nullable Entry entry, Lease lease) {
    Load<K> known = listed(lease);
    if (known != null) {
      return known;
    }
    CompletableFuture<Void> ended = store.whenLeaseEnds(key, entry, lease);
    // Closing ends the waits that have begun, but not a lease that was taken afterwards.
    context.checkOpen();
    if (ended.isDone()) {
      return null;
    }
    Load<K> load = new Load<>(key, lease, null);
    Load<K> earlier = loads.putIfAbsent(lease.id(), load);
    if (earlier != null) {
      return earlier;
    }
    var unused =
        ended.whenCompleteAsync(
            (nothing, failure) -> {
              loads.remove(lease.id());
              load.end();
              load.complete(resultElsewhere(load));
            },
            context.background());
    return load;
  }

  private LoadResult resultElsewhere(Load<K> load) {
    try {
      Lease lease = context.isClosed() ? null : store.lease(load.key, store.peek(load.key));
      if (lease != null
          && lease.holder() == Holder.BACKOFF
          && lease.failures() > load.lease.failures()) {
        return new LoadResult.Failed(
            new CacheLoaderException(
                context.about("the load failed on another node, whose caller got the cause")));
      }
      return new LoadResult.ReadAgain();
    } catch (Throwable e) {
      return new LoadResult.Failed(
          new CacheLoaderException(context.about("lost track of another node's load: " + e), e));
    }
  }

  private @Nullable Load<K> listed(Lease lease) {
    for (int place = STRIDE; place < places.length(); place += STRIDE) {
      Load<K> load = places.get(place);
      if (load != null && load.lease.id() == lease.id()) {
        return load;
      }
    }
    return loads.get(lease.id());
  }
}

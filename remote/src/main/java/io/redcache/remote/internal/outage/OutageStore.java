package io.redcache.remote.internal.outage;

import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreObserver;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.lang.System.Logger.Level;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The store of a cache with {@code on-outage=load}. Each step goes to the shared store or, in an
 * outage, to a {@link StandIn}.
 *
 * <p><b>Nothing crosses over.</b> Each change of store closes the old one and opens a new one. So a
 * near cache, a subscription or a lease's heartbeat never outlives an outage, and a stand-in's
 * entries never reach other nodes. Callers that wait on a lease are woken, and read again. A load
 * in flight finds that the new store does not know its lease, so its value goes only to its
 * callers.
 *
 * <p><b>No change is lost.</b> A step that fails on a store that has since been replaced is taken
 * again on the new one. A write of unknown outcome therefore lands in the stand-in, which owes the
 * shared store a removal of its key. The shared store comes back into use only when all {@link
 * OwedRemovals} are settled, and once settled they fail any step that comes late. A locked key
 * cannot be taken again, because user code has run: see {@link OutageSlot}.
 */
@SuppressWarnings("ReferenceEquality") // Each attachment and each outage has a store of its own.
final class OutageStore<K, V> extends ForwardingStore<K, V> implements Outages.Follower {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  /** The store in use, and a future that completes once it no longer is. */
  private record Turn<K, V>(Store<K, V> store, CompletableFuture<Void> over) {
    Turn(Store<K, V> store) {
      this(store, new CompletableFuture<>());
    }
  }

  private final Outages outages;
  private final Statistics statistics;
  private final Store<K, V> atomic;

  // Changed only under this object's monitor, which is never held during I/O.
  private volatile Turn<K, V> turn;
  private boolean closed;

  private volatile @Nullable StoreObserver<K> observer;
  private volatile boolean listening;

  /** Takes the shared store, not yet started, or null if it could not be opened. */
  OutageStore(
      SharedCache<K, V> cache,
      @Nullable Store<K, V> shared,
      Outages outages,
      Statistics statistics) {
    super(cache);
    this.outages = outages;
    this.statistics = statistics;
    turn = new Turn<>(shared != null ? shared : new StandIn<>(cache, outages.context()));
    atomic = new AtomicView<>(this, outages);
  }

  @Override
  <T extends @Nullable Object> T call(Function<Store<K, V>, T> step) {
    while (true) {
      Store<K, V> store = atHand();
      try {
        return step.apply(store);
      } catch (RuntimeException e) {
        survive(store, e);
      }
    }
  }

  @Override
  Store<K, V> atHand() {
    return turn.store();
  }

  boolean uses(Store<K, ?> store) {
    return store == atHand();
  }

  /** Returns once another store has taken the place of one that failed, or else throws. */
  void survive(Store<K, ?> store, RuntimeException failure) {
    if (uses(store) && failure instanceof StoreUnreachableException) {
      outages.begin(failure);
    }
    if (uses(store)) {
      throw failure;
    }
  }

  @Override
  public Store<K, V> atomic() {
    return atomic;
  }

  @Override
  public Iterator<K> keyIterator() {
    return call(store -> untilLost(store, store.keyIterator(), () -> {}));
  }

  @Override
  public Iterator<K> keysToRemove() {
    return call(store -> untilLost(store, store.keysToRemove(), this::clear));
  }

  @Override
  public CompletableFuture<Void> whenLeaseEnds(K key, @Nullable Entry seen, Lease lease) {
    Turn<K, V> asked = turn;
    try {
      return CompletableFuture.anyOf(asked.over(), asked.store().whenLeaseEnds(key, seen, lease))
          .thenRun(() -> {});
    } catch (RuntimeException e) {
      survive(asked.store(), e);
      return CompletableFuture.completedFuture(null);
    }
  }

  @Override
  Slot guard(Store<K, V> store, K key, Slot slot, boolean waited) {
    return new OutageSlot<>(this, store, key, slot, waited);
  }

  @Override
  public void start(StoreObserver<K> observer) {
    this.observer = observer;
    statistics.add(Counter.OUTAGES, isAttached() ? 0 : 1);
    try {
      atHand().start(observer);
    } catch (StoreUnreachableException e) {
      outages.begin(e);
      detach();
    }
    outages.follow(this);
  }

  @Override
  public void watch(boolean listening) {
    this.listening = listening;
    run(store -> store.watch(listening));
  }

  @Override
  public boolean isAttached() {
    return !(atHand() instanceof StandIn);
  }

  @Override
  public synchronized void detach() {
    if (!closed && isAttached()) {
      StandIn<K, V> standIn = new StandIn<>(cache, outages.context());
      standIn.start(Objects.requireNonNull(observer));
      changeTo(standIn, Counter.OUTAGES);
    }
  }

  @Override
  public void attach() {
    if (atHand() instanceof StandIn<K, V> standIn) {
      Store<K, V> shared =
          SharedCache.started(cache.opener().get(), Objects.requireNonNull(observer), listening);
      boolean adopted = false;
      try {
        adopted = standIn.owed().replay(shared, () -> changeTo(shared, Counter.RECOVERIES));
      } finally {
        if (!adopted) {
          shared.close();
        }
      }
      watch(listening); // A listener may have come or gone meanwhile.
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    outages.forget(this);
    if (atHand() instanceof StandIn<K, V> standIn && !standIn.owed().isEmpty()) {
      LOG.log(
          Level.WARNING,
          "Cache '"
              + cache.name()
              + "': closed during an outage, so the shared store may keep entries that were changed or removed here; clear the cache once it is back");
    }
    end(turn);
  }

  private synchronized void changeTo(Store<K, V> next, Counter counter) {
    Turn<K, V> leaving = closed ? new Turn<>(next) : turn;
    if (!closed) {
      turn = new Turn<>(next);
      statistics.count(counter);
    }
    // Closing may wait for the server, and waking callers may run their code.
    outages.context().background().execute(() -> end(leaving));
  }

  private static void end(Turn<?, ?> turn) {
    turn.over().complete(null);
    try {
      turn.store().close();
    } catch (StoreUnreachableException expected) {
      // A server that is gone has forgotten this node.
    }
  }

  /** An iterator that ends if its store is replaced, and then runs {@code whenLost}. */
  private Iterator<K> untilLost(Store<K, V> store, Iterator<K> keys, Runnable whenLost) {
    Supplier<Optional<K>> next =
        () -> {
          try {
            if (uses(store)) {
              return keys.hasNext() ? Optional.of(keys.next()) : Optional.empty();
            }
          } catch (RuntimeException e) {
            survive(store, e);
          }
          whenLost.run();
          return Optional.empty();
        };
    return Stream.generate(next).takeWhile(Optional::isPresent).map(Optional::get).iterator();
  }
}

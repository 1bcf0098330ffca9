package io.redcache.remote.internal.outage;

import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreObserver;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The store of a cache with {@code on-outage=fail} that was opened during an outage. Its calls
 * throw until {@link Outages} has attached it.
 */
final class LateStore<K, V> extends ForwardingStore<K, V> implements Outages.Follower {
  private final Outages outages;
  private volatile @Nullable Store<K, V> shared;
  private volatile @Nullable StoreObserver<K> observer;
  private volatile boolean listening;
  private volatile boolean closed;

  LateStore(SharedCache<K, V> cache, Outages outages) {
    super(cache);
    this.outages = outages;
  }

  @Override
  <T extends @Nullable Object> T call(Function<Store<K, V>, T> step) {
    Store<K, V> store = shared;
    if (store == null) {
      throw outages.refusal(
          cache.name(), "calls fail until it is back, unless you set on-outage=load");
    }
    return step.apply(store);
  }

  @Override
  @Nullable Store<K, V> atHand() {
    return shared;
  }

  @Override
  public void start(StoreObserver<K> observer) {
    this.observer = observer;
    outages.follow(this);
  }

  @Override
  public void watch(boolean listening) {
    this.listening = listening;
    Store<K, V> store = shared;
    if (store != null) {
      store.watch(listening);
    }
  }

  @Override
  public void detach() {}

  @Override
  public boolean isAttached() {
    return shared != null;
  }

  @Override
  public void attach() {
    Store<K, V> store =
        SharedCache.started(cache.opener().get(), Objects.requireNonNull(observer), listening);
    shared = store;
    // Either may have changed while we started, unseen by a caller that found no store.
    if (closed) {
      store.close();
    } else {
      store.watch(listening);
    }
  }

  @Override
  public void close() {
    closed = true;
    outages.forget(this);
    Store<K, V> store = shared;
    if (store != null) {
      store.close();
    }
  }
}

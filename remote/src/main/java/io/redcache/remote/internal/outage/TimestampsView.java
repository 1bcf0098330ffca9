package io.redcache.remote.internal.outage;

import io.redcache.internal.settings.TimestampsRegion;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Store;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hibernate's update-timestamps region, in a manager that carries on in outages. A write that
 * cannot reach the store throws, because other nodes would never learn of that commit. A read says
 * that the table has only just changed, so Hibernate runs each query instead of failing it.
 */
final class TimestampsView<K, V> extends OutageView<K, V> {
  private final Store<K, V> atomic;
  private final Entry justUpdated;

  TimestampsView(OutageStore<K, V> store) {
    super(store);
    atomic = store.atomic();
    V never = cache.configuration().getValueType().cast(Long.MAX_VALUE);
    justUpdated = new Entry(values().pack(never), 0, Lifetime.ETERNAL, 0);
  }

  static boolean suits(SharedCache<?, ?> cache) {
    return TimestampsRegion.isNamed(cache.name())
        && cache.configuration().getOnOutage().isEmpty()
        && cache.configuration().getValueType().isAssignableFrom(Long.class);
  }

  @Override
  <T extends @Nullable Object> T call(Function<Store<K, V>, T> step) {
    return step.apply(atomic);
  }

  @Override
  Store<K, V> atHand() {
    return atomic;
  }

  @Override
  public @Nullable Entry get(K key) {
    try {
      return atomic.get(key);
    } catch (StoreUnreachableException e) {
      return justUpdated;
    }
  }
}

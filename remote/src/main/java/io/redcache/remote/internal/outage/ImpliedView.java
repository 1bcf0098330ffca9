package io.redcache.remote.internal.outage;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.internal.settings.Implied;
import io.redcache.internal.store.Store;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A cache that carries on only because of full protection, and so not while its mode is OFF. */
final class ImpliedView<K, V> extends OutageView<K, V> {
  private volatile Store<K, V> target;

  ImpliedView(OutageStore<K, V> owner) {
    super(owner);
    target = targetIn(cache.configuration().getRefreshMode());
  }

  static boolean loadsIn(RefreshMode mode, SharedCache<?, ?> cache) {
    return Implied.loadsInOutage(
        cache.name(), new RedCacheConfiguration<>(cache.configuration()).setRefreshMode(mode));
  }

  @Override
  <T extends @Nullable Object> T call(Function<Store<K, V>, T> step) {
    return step.apply(target);
  }

  @Override
  Store<K, V> atHand() {
    return target;
  }

  @Override
  public void modeChanged(RefreshMode mode) {
    target = targetIn(mode);
  }

  private Store<K, V> targetIn(RefreshMode mode) {
    return loadsIn(mode, cache) ? owner : owner.atomic();
  }
}

package io.redcache.internal.management;

import io.redcache.CacheInspection;
import io.redcache.KeyInspection;
import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.refresh.Phase;
import io.redcache.internal.settings.Resolution;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.StoreStatus;
import io.redcache.internal.time.Nanos;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** An operator's view of one cache, and the changes that they may make while it runs. */
public final class Control<K, V> {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  private final CacheContext<K, V> context;
  private final Supplier<StoreStatus> status;
  private volatile Resolution<K, V> settings;

  public Control(
      CacheContext<K, V> context, Resolution<K, V> settings, Supplier<StoreStatus> status) {
    this.context = context;
    this.settings = settings;
    this.status = status;
  }

  public CacheInspection inspect() {
    context.checkOpen();
    StoreStatus store = status.get();
    Statistics statistics = context.statistics();
    return new CacheInspection(
        context.name(),
        store.kind(),
        store.reachable(),
        settings.describe(statistics.isEnabled()),
        statistics.snapshot());
  }

  public KeyInspection inspect(K key) {
    context.checkOpen();
    context.checkKey(key);
    Entry entry = context.store().peek(key);
    Lease lease = context.store().lease(key, entry);
    long now = context.store().now();
    Optional<Entry> kept = Optional.ofNullable(entry).filter(found -> now < found.keptUntil());
    Optional<Entry> mortal = kept.filter(found -> found.expiresAt() != Nanos.FOREVER);
    return new KeyInspection(
        kept.map(found -> phase(found, now)).orElse(KeyInspection.Phase.ABSENT),
        mortal.map(found -> Duration.ofNanos(Math.max(0, now - found.start()))),
        mortal.map(found -> Duration.ofNanos(found.expiresAt() - now)),
        kept.map(Entry::loadNanos).filter(nanos -> nanos > 0).map(Duration::ofNanos),
        lease != null && lease.isRunning(now) ? holder(lease) : KeyInspection.Lease.NONE,
        lease == null ? 0 : lease.failures());
  }

  /** Everything that can refuse comes first, and the store last of those, since it also acts. */
  public synchronized void reconfigure(Map<String, String> changes) {
    context.checkOpen();
    context.checkPresent("map of changes", changes);
    Resolution<K, V> next = settings.with(changes);
    RedCacheConfiguration<K, V> configuration = next.configuration().readOnlyCopy();
    RedCacheConfiguration<K, V> before = context.configuration();
    if (!configuration.getMaximumSize().equals(before.getMaximumSize())
        || !configuration.getMaximumBytes().equals(before.getMaximumBytes())) {
      resize(configuration);
    }
    context.uncheckedStore().modeChanged(configuration.getRefreshMode());
    context.reconfigure(configuration);
    settings = next;
    LOG.log(System.Logger.Level.INFO, () -> context.about("reconfigured with " + changes));
  }

  private void resize(RedCacheConfiguration<K, V> configuration) {
    try {
      context.uncheckedStore().resize(configuration);
    } catch (UnsupportedOperationException e) {
      String reason = String.valueOf(e.getMessage());
      throw reason.startsWith(context.about(""))
          ? e
          : new UnsupportedOperationException(context.about(reason), e);
    }
  }

  private static KeyInspection.Phase phase(Entry kept, long now) {
    return switch (Phase.of(kept, now)) {
      case FRESH -> KeyInspection.Phase.FRESH;
      case WINDOW -> KeyInspection.Phase.WINDOW;
      case STALE -> KeyInspection.Phase.STALE;
      case RESERVE -> KeyInspection.Phase.RESERVE;
      case GONE -> KeyInspection.Phase.CACHED_ABSENCE;
    };
  }

  private static KeyInspection.Lease holder(Lease lease) {
    return switch (lease.holder()) {
      case CALLER -> KeyInspection.Lease.CALLER;
      case LOAD -> KeyInspection.Lease.LOAD;
      case BACKOFF -> KeyInspection.Lease.BACKOFF;
    };
  }
}

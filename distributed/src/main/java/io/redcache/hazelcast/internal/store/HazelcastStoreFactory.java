package io.redcache.hazelcast.internal.store;

import static io.redcache.internal.settings.ClusterKey.BACKUPS;
import static io.redcache.internal.settings.ClusterKey.NAMESPACE;
import static io.redcache.internal.settings.ClusterKey.NEAR_CACHES;
import static io.redcache.internal.settings.ClusterKey.NEAR_MAX_AGE;
import static io.redcache.internal.settings.ClusterKey.NEAR_MAX_SIZE;

import io.redcache.RedCacheConfiguration;
import io.redcache.hazelcast.internal.cluster.ClusterSettings;
import io.redcache.hazelcast.internal.cluster.Connection;
import io.redcache.hazelcast.internal.cluster.Connections;
import io.redcache.hazelcast.internal.cluster.SharedMap;
import io.redcache.hazelcast.internal.format.Names;
import io.redcache.internal.settings.ManagerUri;
import io.redcache.internal.settings.Values;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.time.Background;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.codec.Codecs;
import io.redcache.remote.internal.codec.ValuePacker;
import io.redcache.remote.internal.format.Key;
import java.net.URI;
import java.util.List;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Creates one manager's stores, on a connection that it shares with like-minded managers. */
public final class HazelcastStoreFactory implements StoreFactory {
  private static final int MOST_BACKUPS = 6;
  private static final long DEFAULT_NEAR_SIZE = 10_000;
  private static final long DEFAULT_NEAR_AGE = Nanos.SECOND;

  private final String namespace;
  private final @Nullable Integer backups;
  private final List<String> nearCached;
  private final NearCache.Limits nearLimits;
  private final Codecs codecs;
  private final Background background;
  private final Connections connections;
  private final Connection connection;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Checks every setting, and only then connects. */
  public HazelcastStoreFactory(Context context, Connections connections) {
    Properties properties = context.properties();
    URI uri = context.uri();
    namespace =
        NAMESPACE.find(properties).orElse(ManagerUri.isFile(uri) ? "default" : uri.toString());
    backups =
        BACKUPS.parse(properties, text -> (int) Values.number(text, 0, MOST_BACKUPS)).orElse(null);
    nearCached =
        NEAR_CACHES.parse(properties, text -> List.of(text.split("\\s*,\\s*"))).orElse(List.of());
    nearLimits =
        new NearCache.Limits(
            NEAR_MAX_SIZE
                .parse(properties, text -> Values.number(text, 1, Integer.MAX_VALUE))
                .orElse(DEFAULT_NEAR_SIZE),
            NEAR_MAX_AGE
                .parse(properties, text -> Nanos.of(Values.duration(text)))
                .orElse(DEFAULT_NEAR_AGE));
    codecs = new Codecs(properties, context.classLoader());
    background = context.background();
    this.connections = connections;
    connection = connections.acquire(ClusterSettings.read(context));
  }

  @Override
  public <K, V> Store<K, V> create(
      String cacheName, RedCacheConfiguration<K, V> configuration, Statistics statistics) {
    if (!configuration.isStoreByValue()) {
      throw new UnsupportedOperationException(
          "Cache '"
              + cacheName
              + "': a cluster cannot store by reference; remove setStoreByValue(false), or use the"
              + " local provider");
    }
    StoreClock clock = new StoreClock(connection, configuration.getTimeSource().orElse(null));
    String entriesName = Names.entries(namespace, cacheName);
    SizeLimit sizeLimit =
        new SizeLimit(
            new MapSettings(entriesName, backups, configuration.getMaximumSize()),
            clock,
            statistics);
    SharedMap entryMap = new SharedMap(connection, cacheName, entriesName, sizeLimit::configure);
    SharedMap leaseMap = leaseMap(cacheName);
    entryMap.attach();
    leaseMap.attach();
    ValuePacker<V> values = codecs.values(cacheName, configuration.getValueType());
    Entries entries = new Entries(cacheName, entryMap, values, clock, statistics);
    Leases leases = new Leases(new LeaseMap(leaseMap, clock), entries, clock, background);
    NearCache near =
        nearCached.contains(cacheName)
            ? new NearCache(nearLimits, clock::now, clock::steadyNow)
            : null;
    return new HazelcastStore<>(
        codecs.keys(cacheName, configuration.getKeyType()),
        values,
        clock,
        new HazelcastStore.Parts(entries, leases, sizeLimit, near),
        background);
  }

  /** Empties the maps. Destroying them would silently unsubscribe every other node. */
  @Override
  public void destroy(String cacheName) {
    SharedMap entries =
        new SharedMap(connection, cacheName, Names.entries(namespace, cacheName), instance -> {});
    // Opening a map fixes its configuration, and a cache of this name may yet want a size limit.
    if (entries.exists()) {
      SharedMap leases = leaseMap(cacheName);
      for (Key key : Entries.clearUnlocked(entries, () -> LeaseMap.clear(leases))) {
        entries.run(map -> map.evict(key.bytes()));
      }
    }
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      connections.release(connection);
    }
  }

  private SharedMap leaseMap(String cacheName) {
    String name = Names.leases(namespace, cacheName);
    return new SharedMap(
        connection, cacheName, name, new MapSettings(name, backups, OptionalLong.empty())::applyTo);
  }
}

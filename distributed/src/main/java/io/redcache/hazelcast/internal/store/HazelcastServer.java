package io.redcache.hazelcast.internal.store;

import static io.redcache.hazelcast.internal.cluster.ClusterKeys.BACKUPS;

import com.hazelcast.map.IMap;
import io.redcache.hazelcast.internal.cluster.ClusterSettings;
import io.redcache.hazelcast.internal.cluster.Connection;
import io.redcache.hazelcast.internal.cluster.Connections;
import io.redcache.hazelcast.internal.cluster.SharedMap;
import io.redcache.hazelcast.internal.format.Names;
import io.redcache.internal.store.StoreFactory;
import io.redcache.remote.internal.server.CacheSpec;
import io.redcache.remote.internal.server.Server;
import io.redcache.remote.internal.server.ServerCache;
import io.redcache.remote.internal.server.StoreClock;
import io.redcache.remote.internal.store.RemoteStoreFactory;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One manager's use of a cluster, on a connection that it shares with like-minded managers. */
public final class HazelcastServer implements Server {
  private static final String KIND = "hazelcast";

  private final Connections connections;
  private final Connection connection;
  private final @Nullable Integer backups;
  private final SharedMap clockMap;
  private final MemberClasses classes;

  private HazelcastServer(
      Connections connections, ClusterSettings settings, @Nullable Integer backups) {
    this.connections = connections;
    this.backups = backups;
    connection = connections.acquire(settings);
    clockMap = new SharedMap(connection, Names.CLOCK, Names.CLOCK, instance -> {});
    classes = new MemberClasses(connection, clockMap);
  }

  /** Checks every setting, and only then connects. */
  public static StoreFactory newStoreFactory(
      StoreFactory.Context context, Connections connections) {
    Integer backups = BACKUPS.find(context.properties()).orElse(null);
    ClusterSettings settings = ClusterSettings.read(context);
    // An asynchronous loader starts on its caller's thread, and may rely on that thread's context.
    return new RemoteStoreFactory(
        context, KIND, () -> new HazelcastServer(connections, settings, backups), Runnable::run);
  }

  @Override
  public String kind() {
    return KIND;
  }

  @Override
  public long now() {
    return connection.now();
  }

  @Override
  public boolean isReachable() {
    return connection.isUp();
  }

  /** Every member must answer for a map's size. */
  @Override
  public void ping() {
    var unused = clockMap.call(IMap::size);
  }

  @Override
  public ServerCache open(CacheSpec spec) {
    String name = Names.entries(spec.namespace(), spec.cacheName());
    SizeLimit sizeLimit =
        new SizeLimit(
            new MapSettings(name, backups, spec.maximumSize()), spec.clock(), spec.statistics());
    SharedMap entries = new SharedMap(connection, spec.cacheName(), name, sizeLimit::configure);
    CacheMaps maps =
        maps(spec.namespace(), spec.cacheName(), entries, spec.clock(), sizeLimit.isSet());
    entries.attach();
    maps.leases().attach();
    classes.survey();
    return new HazelcastCache(
        maps, classes, sizeLimit, new MapTagLog(tagMap(spec.namespace(), spec.cacheName())));
  }

  /** Empties the maps. Destroying them would silently unsubscribe every other node. */
  @Override
  public void destroy(String namespace, String cacheName) {
    SharedMap entries =
        new SharedMap(connection, cacheName, Names.entries(namespace, cacheName), instance -> {});
    // Opening a map fixes its configuration, and a cache of this name may yet want a size limit.
    if (entries.exists()) {
      CacheMaps maps = maps(namespace, cacheName, entries, new StoreClock(this::now, null), false);
      StockSteps stock = new StockSteps(maps, classes);
      new Emptying(maps, stock.locks(), () -> stock).clear();
      SharedMap tags = tagMap(namespace, cacheName);
      if (tags.exists()) {
        tags.run(IMap::clear);
      }
    }
  }

  @Override
  public void close() {
    connections.release(connection);
  }

  private CacheMaps maps(
      String namespace, String cacheName, SharedMap entries, StoreClock clock, boolean evictable) {
    return new CacheMaps(
        connection,
        namespace,
        cacheName,
        entries,
        unlimited(cacheName, Names.leases(namespace, cacheName)),
        clock,
        evictable);
  }

  private SharedMap tagMap(String namespace, String cacheName) {
    return unlimited(cacheName, Names.tags(namespace, cacheName));
  }

  private SharedMap unlimited(String cacheName, String name) {
    return new SharedMap(
        connection, cacheName, name, new MapSettings(name, backups, OptionalLong.empty())::applyTo);
  }
}

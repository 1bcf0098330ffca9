package io.redcache.remote.internal.store;

import static io.redcache.remote.internal.settings.RemoteKeys.NAMESPACE;
import static io.redcache.remote.internal.settings.RemoteKeys.NEAR_CACHES;
import static io.redcache.remote.internal.settings.RemoteKeys.NEAR_MAX_AGE;
import static io.redcache.remote.internal.settings.RemoteKeys.NEAR_MAX_SIZE;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.settings.ManagerUri;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.store.StoreFactory.Context;
import io.redcache.internal.store.StoreStatus;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.codec.Codecs;
import io.redcache.remote.internal.outage.LateServer;
import io.redcache.remote.internal.outage.Outages;
import io.redcache.remote.internal.outage.SharedCache;
import io.redcache.remote.internal.server.Backlog;
import io.redcache.remote.internal.server.CacheSpec;
import io.redcache.remote.internal.server.Server;
import io.redcache.remote.internal.server.StoreClock;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.net.URI;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates one manager's stores on a shared server. */
public final class RemoteStoreFactory implements StoreFactory {
  /**
   * The manager property under which an {@link Executor} may replace the pool for asynchronous
   * steps.
   */
  public static final String STEP_EXECUTOR = RemoteStoreFactory.class.getName() + ".steps";

  /** Each of these threads waits for one round trip at a time. */
  private static final int STEP_THREADS = 32;

  private static final int QUEUED_STEPS = 65_536;

  private final String namespace;
  private final List<String> nearCached;
  private final NearCache.Limits nearLimits;
  private final LateServer server;
  private final Outages outages;
  private final ExecutorService stepPool;
  private final RemoteStore.Shared shared;
  private final AtomicBoolean closed = new AtomicBoolean();

  /**
   * Checks the settings that all shared stores have, and only then connects. If nobody answers and
   * the manager expects outages, it begins in one.
   *
   * @param kind as {@link Server#kind}
   */
  public RemoteStoreFactory(Context context, String kind, Supplier<Server> connect) {
    this(
        context,
        kind,
        connect,
        context.properties().get(STEP_EXECUTOR) instanceof Executor given ? given : null);
  }

  /**
   * As the other constructor, with what runs {@linkplain Store#asyncSteps asynchronous steps} if
   * not a pool.
   */
  public RemoteStoreFactory(
      Context context, String kind, Supplier<Server> connect, @Nullable Executor steps) {
    Properties properties = context.properties();
    URI uri = context.uri();
    namespace =
        NAMESPACE.find(properties).orElse(ManagerUri.isFile(uri) ? "default" : uri.toString());
    nearCached = NEAR_CACHES.find(properties).orElse(List.of());
    nearLimits =
        new NearCache.Limits(NEAR_MAX_SIZE.get(properties), Nanos.of(NEAR_MAX_AGE.get(properties)));
    Codecs codecs = new Codecs(properties, context.classLoader());
    server = new LateServer(kind, connect);
    outages =
        new Outages("the " + kind + " store of cache manager '" + uri + "'", server::ping, context);
    try {
      server.connect();
    } catch (StoreUnreachableException e) {
      if (!context.expectsOutages()) {
        throw e;
      }
      outages.begin(e);
    }
    stepPool = context.background().newBoundedPool("step", STEP_THREADS, QUEUED_STEPS);
    Executor asyncSteps = steps != null ? steps : Backlog.of(stepPool);
    shared = new RemoteStore.Shared(server, codecs, context.background(), asyncSteps);
  }

  @Override
  public <K, V> Store<K, V> create(
      String cacheName, RedCacheConfiguration<K, V> configuration, Statistics statistics) {
    requireSupported(cacheName, configuration);
    StoreClock clock = new StoreClock(server::now, configuration.getTimeSource().orElse(null));
    CacheSpec spec =
        new CacheSpec(namespace, cacheName, configuration.getMaximumSize(), clock, statistics);
    return outages.open(
        new SharedCache<>(
            cacheName,
            configuration,
            shared.codecs().keys(cacheName, configuration.getKeyType()),
            shared.codecs().values(cacheName, configuration.getValueType()),
            clock::now,
            shared.asyncSteps(),
            () -> new RemoteStore<>(shared, spec, configuration, nearCache(cacheName, clock))),
        statistics);
  }

  @Override
  public void destroy(String cacheName) {
    if (outages.isOn()) {
      throw outages.refusal(cacheName, "destroy the cache once it is back");
    }
    server.destroy(namespace, cacheName);
  }

  @Override
  public StoreStatus status() {
    boolean reachable = server.isReachable() && !outages.isOn();
    if (!reachable) {
      outages.lookForStore(); // Or a node that is sent no traffic would never recover.
    }
    return new StoreStatus(server.kind(), reachable);
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      outages.close();
      stepPool.shutdown();
      server.close();
    }
  }

  /** Refuses what no shared store can do. This does no I/O. */
  public static void requireSupported(String cacheName, RedCacheConfiguration<?, ?> configuration) {
    if (!configuration.isStoreByValue()) {
      throw new UnsupportedOperationException(
          "Cache '"
              + cacheName
              + "': a cluster cannot store by reference; remove setStoreByValue(false), or use the local provider");
    }
    if (configuration.getMaximumWeight().isPresent()
        || configuration.getMaximumBytes().isPresent()) {
      throw new UnsupportedOperationException(
          "Cache '"
              + cacheName
              + "': a shared store cannot keep to setMaximumWeight or max-bytes; remove it, and use max-size on"
              + " Hazelcast or the server's maxmemory on Redis");
    }
  }

  private @Nullable NearCache nearCache(String cacheName, StoreClock clock) {
    return nearCached.contains(cacheName)
        ? new NearCache(nearLimits, clock::now, clock::steadyNow)
        : null;
  }
}

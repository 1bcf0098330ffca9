package io.redcache.redis.internal.server;

import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.time.Background;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.RedisSettings;
import io.redcache.remote.internal.server.CacheSpec;
import io.redcache.remote.internal.server.Server;
import io.redcache.remote.internal.server.ServerCache;
import io.redcache.remote.internal.server.StoreClock;
import io.redcache.remote.internal.store.RemoteStoreFactory;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.CacheException;

/** One manager's Redis. */
public final class RedisServer implements Server {
  private static final String KIND = "redis";
  private static final int TICKS_PER_SYNCHRONIZATION = 8;

  private final int database;
  private final Background background;
  private final Client client;
  private final ServerClock clock;
  private final Future<?> upkeep;
  private final AtomicInteger ticks = new AtomicInteger();

  private RedisServer(RedisSettings settings, Background background) {
    this.background = background;
    database = settings.database();
    client = new Client(settings, background);
    try {
      clock = new ServerClock(client);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
    upkeep = background.housekeep("(the Redis clock)", this::keepTime);
  }

  /** The stores of a manager. */
  public static StoreFactory stores(StoreFactory.Context context) {
    for (String key : context.properties().stringPropertyNames()) {
      if (key.startsWith("redcache.cluster.")) {
        throw new CacheException(
            key + " is a setting of Hazelcast, and this manager uses Redis; remove it");
      }
    }
    RedisSettings settings = new RedisSettings(context.properties());
    return new RemoteStoreFactory(
        context, KIND, () -> new RedisServer(settings, context.background()));
  }

  @Override
  public String kind() {
    return KIND;
  }

  @Override
  public long now() {
    return clock.now();
  }

  @Override
  public boolean isReachable() {
    return client.isReachable();
  }

  @Override
  public void ping() {
    clock.synchronize();
  }

  @Override
  public ServerCache open(CacheSpec spec) {
    if (spec.maximumSize().isPresent()) {
      throw new UnsupportedOperationException(
          "Cache '%s': Redis cannot limit the size of one cache; remove max-size, and give the server a maxmemory with maxmemory-policy allkeys-lru"
              .formatted(spec.cacheName()));
    }
    return attach(spec);
  }

  @Override
  public void destroy(String namespace, String cacheName) {
    try (RedisCache cache =
        attach(
            new CacheSpec(
                namespace,
                cacheName,
                OptionalLong.empty(),
                new StoreClock(clock::now, null),
                new Statistics()))) {
      cache.destroy();
    }
  }

  @Override
  public void close() {
    upkeep.cancel(false);
    client.close();
  }

  private RedisCache attach(CacheSpec spec) {
    return new RedisCache(
        spec,
        client,
        new Buckets(client, spec.namespace(), spec.cacheName(), database),
        background);
  }

  private void keepTime() {
    if (ticks.incrementAndGet() % TICKS_PER_SYNCHRONIZATION == 0 || !client.isReachable()) {
      client.quietly(clock::synchronize);
    }
  }
}

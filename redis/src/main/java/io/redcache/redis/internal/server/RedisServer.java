package io.redcache.redis.internal.server;

import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.time.Background;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.RedisSettings;
import io.redcache.remote.internal.server.CacheSpec;
import io.redcache.remote.internal.server.Server;
import io.redcache.remote.internal.server.StoreClock;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** One manager's Redis. */
final class RedisServer implements Server {
  static final String KIND = "redis";
  private static final int TICKS_PER_SYNCHRONIZATION = 8;

  private final int database;
  private final Background background;
  private final Client client;
  private final ServerClock clock;
  private final Future<?> upkeep;
  private final AtomicInteger ticks = new AtomicInteger();

  RedisServer(RedisSettings settings, Background background) {
    this.background = background;
    database = settings.database();
    client = Client.open(settings, background);
    try {
      clock = new ServerClock(client);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
    upkeep = background.housekeep("(the Redis clock)", this::keepTime);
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
    client.pingMasters();
    clock.synchronize();
  }

  @Override
  public RedisCache open(CacheSpec spec) {
    return new RedisCache(
        spec,
        client,
        new Buckets(client, spec.namespace(), spec.cacheName(), database),
        background);
  }

  @Override
  public void destroy(String namespace, String cacheName) {
    try (RedisCache cache =
        open(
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

  private void keepTime() {
    if (ticks.incrementAndGet() % TICKS_PER_SYNCHRONIZATION == 0 || !client.isReachable()) {
      client.quietly(clock::synchronize);
    }
  }
}

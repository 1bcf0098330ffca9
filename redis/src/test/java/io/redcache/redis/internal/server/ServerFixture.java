package io.redcache.redis.internal.server;

import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.time.Background;
import io.redcache.redis.internal.client.RedisSettings;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.CacheSpec;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.StoreClock;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;

/** One cache on the shared server, with nothing above it. */
@NeedsRedis
abstract class ServerFixture {
  static final Key KEY = new Key(new byte[] {'k'});

  final RedisProcess redis = RedisProcess.shared();
  final String namespace = UUID.randomUUID().toString();
  final String prefix = "redcache:1:{" + namespace + ":a%0020b:0}:";
  private final Background background = new Background(getClass().getClassLoader());
  private final RedisServer server = new RedisServer(settings(), background);
  final RedisCache cache =
      server.open(
          new CacheSpec(
              namespace,
              "a b",
              OptionalLong.empty(),
              new StoreClock(server::now, null),
              new Statistics()));

  @AfterEach
  final void close() {
    cache.close();
    server.close();
    background.close();
  }

  final Reply write(Change change) {
    return cache.writeAll(Map.of(KEY, change)).get(KEY);
  }

  private RedisSettings settings() {
    Properties properties = new Properties();
    properties.setProperty("redcache.redis.uri", redis.uri());
    properties.setProperty("redcache.redis.timeout", "60s");
    return new RedisSettings(properties);
  }
}

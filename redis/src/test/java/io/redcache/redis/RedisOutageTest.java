package io.redcache.redis;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.remote.internal.server.StoreUnreachableException;
import io.redcache.remote.testing.OutageSuite;
import java.util.Properties;
import javax.cache.CacheException;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@NeedsRedis
class RedisOutageTest extends OutageSuite {
  private final RedisProcess server = RedisProcess.start();

  @AfterEach
  void stop() {
    server.close();
  }

  @Override
  protected CachingProvider newProvider() {
    return new RedisRedCachingProvider();
  }

  @Override
  protected Properties connection() {
    Properties properties = new Properties();
    properties.put("redcache.redis.uri", server.uri());
    return properties;
  }

  @Override
  protected void kill() {
    server.kill();
  }

  @Override
  protected void restart() {
    server.restart();
  }

  @Override
  protected void freeze() {
    server.freeze();
  }

  @Override
  protected void thaw() {
    server.thaw();
  }

  @Override
  protected String wrongSetting() {
    return "redis.timeout=soon";
  }

  @Test
  void aRefusedLoginIsNoOutage() {
    server.call("CONFIG", "SET", "requirepass", "right");

    assertThatThrownBy(() -> node("defaults.on-outage=load", "redis.password=wrong"))
        .isInstanceOf(CacheException.class)
        .isNotInstanceOf(StoreUnreachableException.class);
  }
}

package io.redcache.redis;

import io.redcache.redis.testing.NeedsRedis;
import io.redcache.remote.testing.SharedTagsSuite;
import java.util.Properties;
import javax.cache.spi.CachingProvider;

@NeedsRedis
class RedisTagsTest extends SharedTagsSuite {
  @Override
  protected CachingProvider newProvider() {
    return new RedisRedCachingProvider();
  }

  @Override
  protected Properties connection() {
    return new RedisBackend().managerProperties();
  }
}

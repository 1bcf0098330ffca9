package io.redcache.hazelcast;

import io.redcache.hazelcast.testing.HazelcastBackend;
import io.redcache.remote.testing.SharedTagsSuite;
import java.util.Properties;
import javax.cache.spi.CachingProvider;

class HazelcastTagsTest extends SharedTagsSuite {
  @Override
  protected CachingProvider newProvider() {
    return new DistributedRedCachingProvider();
  }

  @Override
  protected Properties connection() {
    return new HazelcastBackend().managerProperties();
  }
}

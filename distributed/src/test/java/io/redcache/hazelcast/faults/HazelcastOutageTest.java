package io.redcache.hazelcast.faults;

import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.hazelcast.testing.Jvm;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.remote.testing.OutageSuite;
import java.util.Properties;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AfterEach;

class HazelcastOutageTest extends OutageSuite {
  private final Loopback cluster = Loopback.of(1);
  private Jvm member = cluster.startStock(0);

  @AfterEach
  void stop() {
    member.close();
  }

  @Override
  protected CachingProvider newProvider() {
    return new DistributedRedCachingProvider();
  }

  @Override
  protected Properties connection() {
    return cluster.client();
  }

  @Override
  protected void kill() {
    member.kill();
  }

  @Override
  protected void restart() {
    member = cluster.startStock(0);
  }

  @Override
  protected void freeze() {
    member.freeze();
  }

  @Override
  protected void thaw() {
    member.thaw();
  }

  @Override
  protected String wrongSetting() {
    return "cluster.timeout=soon";
  }
}

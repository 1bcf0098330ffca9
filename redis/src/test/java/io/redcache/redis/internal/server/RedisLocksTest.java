package io.redcache.redis.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.remote.internal.server.ServerLock;
import org.junit.jupiter.api.Test;

class RedisLocksTest extends ServerFixture {
  @Test
  void aFreedKeyIsFreeAtOnceEvenOnAServerThatKnowsNoScript() {
    for (int round = 0; round < 20; round++) {
      redis.call("SCRIPT", "FLUSH");
      cache.lock(KEY, true).release();

      ServerLock again = cache.lock(KEY, false);

      assertThat(again).as("round %d", round).isNotNull();
      again.release();
    }
  }
}

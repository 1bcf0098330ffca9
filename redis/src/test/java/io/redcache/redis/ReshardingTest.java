package io.redcache.redis;

import static io.redcache.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.RedisCluster;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.testing.Call;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Calls and subscriptions follow a slot to its new master. */
@NeedsRedis
class ReshardingTest {
  @RegisterExtension final Nodes nodes = new Nodes();
  private final RedisCluster cluster = nodes.closing(new RedisCluster());

  @Test
  void aSlotMovesUnderReadsWritesAndSubscriptions() {
    RedCache<String, String> cache = nodes.cache(cluster.uri());
    RedCache<String, String> near = nodes.nearCached(cluster.uri());
    cache.put("a", "1");
    near.get("a");
    RedisProcess from =
        cluster.nodes().stream().filter(node -> !node.keys("*").isEmpty()).findAny().orElseThrow();
    RedisProcess to = cluster.nodes().get(cluster.nodes().indexOf(from) == 0 ? 1 : 0);
    List<Call<Boolean>> writes = new ArrayList<>();

    cluster.move(
        (Long) from.call("CLUSTER", "KEYSLOT", from.keys("*").get(0)),
        from,
        to,
        () -> {
          assertThat(cache.get("a")).isEqualTo("1");
          writes.add(Call.run(() -> cache.invoke("a", Nodes.INCREMENT)));
          eventually(
              () -> assertThat(to.call("INFO", "errorstats").toString()).contains("TRYAGAIN"));
        });

    writes.forEach(Call::result);
    assertThat(from.call("INFO", "errorstats").toString()).contains("ASK");
    assertThat(from.keys("*")).isEmpty();
    eventually(() -> assertThat(near.get("a")).isEqualTo("2"));
    eventually(
        () ->
            assertThat(to.call("PUBSUB", "SHARDCHANNELS").toString())
                .contains(to.keys("*index").get(0).replace("index", "0:keys")));
    near.get("a");
    cache.remove("a");
    eventually(() -> assertThat(near.get("a")).isNull());
  }
}

package io.redcache.redis;

import static io.redcache.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.Proxy;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.remote.internal.server.StoreUnreachableException;
import io.redcache.testing.Call;
import java.io.IOException;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whatever Redis or the network loses, no write is made twice and no cleared entry comes back. */
@NeedsRedis
class LossTest {
  private static final String MARKED = "the-marked-value";

  @RegisterExtension final Nodes nodes = new Nodes();
  private final RedisProcess server = nodes.closing(RedisProcess.start());

  @Test
  void anEmptiedServerMissesAndBeatsALoadInFlight() {
    RedCache<String, String> cache = nodes.cache(server.uri());
    cache.put("a", "1");

    cache.get(
        "b",
        key -> {
          server.call("FLUSHALL");
          server.call("SCRIPT", "FLUSH");
          return "old";
        });

    assertThat(cache.getAll(Set.of("a", "b"))).isEmpty();
    assertThat(cache.get("b", key -> "new")).isEqualTo("new");
    assertThat(cache.get("b")).isEqualTo("new");
  }

  @Test
  void entriesThatLostTheirIndexStayGoneWhenItIsMadeAgain() {
    RedCache<String, String> cache = nodes.cache(server.uri());
    cache.putAll(Map.of("a", "old", "b", "old"));

    assertThat(server.call("DEL", nodes.prefix() + "index")).isEqualTo(1L);
    cache.clear();
    cache.put("c", "new");

    assertThat(cache.get("a")).isNull();
    assertThat(cache.getAll(Set.of("a", "b", "c"))).containsOnlyKeys("c");
    assertThat(cache.replace("a", "old", "new")).isFalse();
    assertThat(cache.putIfAbsent("b", "new")).isTrue();
    cache.invoke("a", Nodes.INCREMENT);
    assertThat(cache.get("a")).isEqualTo("1");
  }

  @Test
  void nothingSurvivesAClearUnderEviction() {
    server.call("CONFIG", "SET", "maxmemory", "4mb", "maxmemory-policy", "allkeys-lru");
    RedCache<String, String> cache = nodes.cache(server.uri());
    Map<String, String> entries = Nodes.entries(600, "v".repeat(10_000));

    entries.forEach(cache::put);
    assertThat(server.call("INFO", "stats").toString()).containsPattern("evicted_keys:[1-9]");
    cache.clear();
    cache.put("new", "v");

    assertThat(cache.getAll(entries.keySet())).isEmpty();
  }

  @Test
  void aProcessorThatLostItsLockWritesNothing() {
    RedCache<String, String> cache = nodes.cache(server.uri());
    RedCache<String, String> other = nodes.cache(server.uri());
    cache.put("n", "1");

    assertThatThrownBy(
            () ->
                cache.invoke(
                    "n",
                    (entry, arguments) -> {
                      server.call("DEL", nodes.prefix() + "locks");
                      Call.run(() -> other.put("n", "10")).result();
                      return Nodes.INCREMENT.process(entry);
                    }))
        .hasStackTraceContaining("lost the lock");

    assertThat(cache.get("n")).isEqualTo("10");
  }

  @Test
  void aWriteWhoseReplyIsLostFailsAndIsNotSentAgain() throws IOException {
    Proxy proxy = nodes.closing(new Proxy(server));
    RedCache<String, String> cache = nodes.cache(proxy.uri());
    cache.put("a", "old");
    proxy.onNext(MARKED, Proxy.Fate.REPLY_LOST);

    assertThatThrownBy(() -> cache.put("a", MARKED)).isInstanceOf(StoreUnreachableException.class);

    eventually(() -> assertThat(cache.get("a")).isEqualTo(MARKED));
    assertThat(proxy.count(MARKED)).isOne();
  }

  @Test
  void aReadWhoseReplyIsLostIsSentAgain() throws IOException {
    Proxy proxy = nodes.closing(new Proxy(server));
    RedCache<String, String> cache = nodes.cache(proxy.uri());
    cache.put(MARKED, "1");
    // The upkeep, which also names keys, may be the one to lose its reply.
    proxy.onNext(MARKED, Proxy.Fate.REPLY_LOST);

    assertThat(cache.get(MARKED)).isEqualTo("1");
    assertThat(proxy.count("HELLO")).isEqualTo(2);
  }

  @Test
  @Tag("faults")
  void aWriteThatArrivesAfterItsTimeoutIsRefused() throws Exception {
    Proxy proxy = nodes.closing(new Proxy(server));
    RedCache<String, String> cache = nodes.cache(proxy.uri(), Nodes.TIMEOUT, "3s");
    cache.put("a", "old");
    proxy.onNext(MARKED, Proxy.Fate.HELD);

    assertThatThrownBy(() -> cache.put("a", MARKED)).hasMessageContaining(Nodes.TIMEOUT);
    cache.clear();

    assertThat(proxy.deliverHeld()).startsWith("-LATE");
    assertThat(cache.get("a")).isNull();
  }

  @Test
  void aNearCacheIsBypassedWhileItsSubscriptionIsLost() throws IOException {
    Proxy proxy = nodes.closing(new Proxy(server));
    RedCache<String, String> other = nodes.cache(server.uri());
    other.put("a", "1");
    RedCache<String, String> near = nodes.nearCached(proxy.uri());
    Queue<String> heard = Nodes.listenTo(near);
    eventually(() -> assertIsNearCached(near, proxy));

    proxy.bar("SSUBSCRIBE");
    server.call("CLIENT", "KILL", "TYPE", "pubsub");
    other.put("a", "2");
    eventually(() -> assertThat(near.get("a")).isEqualTo("2"));
    other.put("a", "3");
    assertThat(near.get("a")).isEqualTo("3");

    proxy.bar(null);
    eventually(() -> assertIsNearCached(near, proxy));
    other.put("a", "4");
    eventually(() -> assertThat(near.get("a")).isEqualTo("4"));
    eventually(() -> assertThat(heard).contains("UPDATED a=4"));
  }

  private static void assertIsNearCached(RedCache<String, String> near, Proxy proxy) {
    long before = proxy.count("EVAL");
    assertThat(near.get("a")).isNotNull();
    assertThat(proxy.count("EVAL")).isEqualTo(before);
  }
}

package io.redcache.redis;

import static io.redcache.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.Proxy;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.testing.Call;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a cache asks of its server, and what it leaves there. */
@NeedsRedis
class OneServerTest {
  @RegisterExtension final Nodes nodes = new Nodes();
  private final RedisProcess server = RedisProcess.shared();

  @Test
  void theCommonOperationsTakeOneRoundTrip() throws IOException {
    Proxy proxy = nodes.closing(new Proxy(server));
    RedCache<String, String> cache = nodes.cache(proxy.uri(), "redcache.defaults.ttl", "1h");
    Map<String, String> hundred = Nodes.entries(100, "v");
    Map<String, Runnable> operations = new LinkedHashMap<>();
    operations.put("putIfAbsent", () -> cache.putIfAbsent("a", "1"));
    operations.put("put", () -> cache.put("a", "2"));
    operations.put("get", () -> cache.get("a"));
    operations.put("replace", () -> cache.replace("a", "2", "3"));
    operations.put("replace any", () -> cache.replace("a", "4"));
    operations.put("remove", () -> cache.remove("a"));
    operations.put("putAll", () -> cache.putAll(hundred));
    operations.put("getAll", () -> cache.getAll(hundred.keySet()));

    // A try may also load a script, or meet the upkeep, so one clean try is enough.
    eventually(
        () ->
            operations.forEach(
                (name, operation) -> {
                  long before = proxy.count("EVAL") + proxy.count("ZMSCORE");
                  operation.run();
                  assertThat(proxy.count("EVAL") + proxy.count("ZMSCORE") - before)
                      .as(name)
                      .isOne();
                }));
  }

  @Test
  void getAsyncReturnsWhileRedisIsSilent() throws IOException {
    Proxy proxy = nodes.closing(new Proxy(server));
    RedCache<String, String> cache = nodes.cache(proxy.uri(), Nodes.TIMEOUT, "1h");
    proxy.onNext("EVAL", Proxy.Fate.HELD);

    List<CompletableFuture<String>> reads =
        Call.elsewhere(
            () ->
                List.of(
                    cache.getAsync("a"),
                    cache.getAsync("b", key -> CompletableFuture.completedFuture("v"))));

    assertThat(reads).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void allKeysAreUnderThePrefixAndGoWithTheirCache() {
    RedisProcess own = nodes.closing(RedisProcess.start());
    own.call("SET", "foreign", "1");
    RedCache<String, String> cache = nodes.cache(own.uri());
    cache.get("a", key -> "1");
    cache.invoke("a", Nodes.INCREMENT);

    assertThat(own.keys("*"))
        .allMatch(name -> name.equals("foreign") || name.startsWith(nodes.prefix()));
    cache.getCacheManager().destroyCache(Nodes.CACHE);
    eventually(() -> assertThat(own.keys("*")).containsExactly("foreign"));
  }

  @Test
  void databasesShareNeitherEntriesNorEvents() {
    RedCache<String, String> first = nodes.cache(server.uri() + "/1");
    Queue<String> heard = Nodes.listenTo(first);

    nodes.cache(server.uri() + "/2").put("a", "2");
    nodes.cache(server.uri() + "/1").put("b", "1");

    eventually(() -> assertThat(heard).containsExactly("CREATED b=1"));
    assertThat(first.get("a")).isNull();
  }

  @Test
  void theIndexForgetsWhatRedisHasDeleted() {
    RedCache<String, String> cache = nodes.cache(server.uri());
    cache.putAll(Nodes.entries(300, "v"));
    List<Object> eviction = new ArrayList<>(List.of("DEL"));
    eviction.addAll(server.keys(nodes.prefix() + "e:*"));
    server.call(eviction.toArray());
    server.call("HSET", nodes.prefix() + "leases", "long expired", "\0".repeat(Long.BYTES));
    cache.put("kept", "v");

    eventually(() -> assertThat(cache.estimatedSize()).isOne());
    eventually(() -> assertThat(server.keys(nodes.prefix() + "leases")).isEmpty());
    assertThat(cache.get("kept")).isEqualTo("v");
  }

  @Test
  void anEntryThatNobodyWatchesHasATimeToLive() {
    nodes
        .cache(server.uri(), "redcache.defaults.ttl", "1h", "redcache.defaults.mode", "off")
        .put("a", "1");

    assertThat((Long) server.call("TTL", server.keys(nodes.prefix() + "e:*").get(0)))
        .isBetween(3_000L, 4_000L);
  }
}

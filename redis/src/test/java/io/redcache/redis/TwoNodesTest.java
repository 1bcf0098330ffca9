package io.redcache.redis;

import static io.redcache.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.redcache.RedCache;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.RedisCluster;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.testing.Call;
import io.redcache.testing.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What nodes share, on one server and on a cluster. */
@NeedsRedis
@ParameterizedClass(name = "in a cluster: {0}")
@ValueSource(booleans = {false, true})
class TwoNodesTest {
  /** The length of a deadline, an owner and the next owner. */
  private static final int LOCK_WITH_A_WAITER = 3 * Long.BYTES;

  @RegisterExtension final Nodes nodes = new Nodes();
  private final List<RedisProcess> servers;
  private final String uri;

  TwoNodesTest(boolean inCluster) {
    servers = inCluster ? RedisCluster.shared().nodes() : List.of(RedisProcess.shared());
    uri = servers.get(0).uri();
  }

  @Test
  void oneNodeLoadsForAll() {
    RedCache<String, String> first = nodes.cache(uri);
    RedCache<String, String> second = nodes.cache(uri);

    // A leader whose JVM stalls for seconds is rightly replaced, so one clean try is enough.
    eventually(
        () -> {
          first.remove("a");
          Gate loading = new Gate();
          Call<String> leader = load(first, loading, "first");
          loading.awaitArrival();
          Call<String> follower = load(second, loading, "second").awaitBlocked();
          loading.open();

          assertThat(List.of(leader.result(), follower.result())).containsOnly("first");
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"remove", "clear", "removeAll", "destroy"})
  void aRemovalElsewhereBeatsALoad(String way) {
    RedCache<String, String> first = nodes.cache(uri);
    RedCache<String, String> second = nodes.cache(uri);

    first.get(
        "a",
        key -> {
          Call.run(
                  () -> {
                    switch (way) {
                      case "remove" -> second.remove(key);
                      case "clear" -> second.clear();
                      case "removeAll" -> second.removeAll();
                      default -> second.getCacheManager().destroyCache(Nodes.CACHE);
                    }
                  })
              .result();
          return "old";
        });

    assertThat(first.get("a")).isNull();
  }

  @Test
  void noIncrementIsLost() {
    List<RedCache<String, String>> caches = List.of(nodes.cache(uri), nodes.cache(uri));

    Call.inParallel(
        8,
        thread ->
            IntStream.range(0, 25)
                .forEach(i -> caches.get(thread % 2).invoke("n", Nodes.INCREMENT)));

    assertThat(caches.get(0).get("n")).isEqualTo("200");
  }

  @Test
  void aClearWaitsForAKeyThatAnotherNodeHasLocked() {
    RedCache<String, String> first = nodes.cache(uri);
    RedCache<String, String> second = nodes.cache(uri);
    first.put("n", "1");
    Gate processing = new Gate();
    Call<Void> processor =
        Call.start(
            () ->
                first.invoke(
                    "n",
                    (entry, arguments) -> {
                      processing.pass();
                      return Nodes.INCREMENT.process(entry);
                    }));
    processing.awaitArrival();

    Call<Boolean> clear = Call.run(second::clear);
    eventually(() -> assertThat(locks()).singleElement(STRING).hasSize(LOCK_WITH_A_WAITER));
    assertThat(clear.isDone()).isFalse();
    processing.open();
    processor.result();
    clear.result();

    assertThat(first.get("n")).isNull();
  }

  @Test
  void aListenerHearsEachChangeOfEachNodeOnceAndInOrder() {
    RedCache<String, String> listening = nodes.cache(uri);
    RedCache<String, String> other = nodes.cache(uri);
    Queue<String> heard = Nodes.listenTo(listening);

    listening.put("a", "0");
    listening.remove("a");
    other.put("a", "1");
    other.replace("a", "1", "2");
    other.invoke("a", Nodes.INCREMENT);
    other.remove("a");
    other.put("a", "4");
    other.removeAll();
    other.put("a", "5");
    other.clear();
    other.put("a", "6");

    eventually(
        () ->
            assertThat(heard)
                .containsExactly(
                    "CREATED a=0",
                    "REMOVED a=0",
                    "CREATED a=1",
                    "UPDATED a=2",
                    "UPDATED a=3",
                    "REMOVED a=3",
                    "CREATED a=4",
                    "REMOVED a=4",
                    "CREATED a=5",
                    "CREATED a=6"));
  }

  @Test
  void everyListenerHearsOfAnExpiryThatNobodyReads() {
    List<Queue<String>> heard =
        List.of(Nodes.listenTo(nodes.cache(uri)), Nodes.listenTo(nodes.cache(uri)));
    RedCache<String, String> writer =
        nodes.cache(uri, "redcache.defaults.ttl", "50ms", "redcache.defaults.mode", "off");

    writer.put("a", "1");

    eventually(
        () ->
            assertThat(heard)
                .allSatisfy(
                    each ->
                        assertThat(each).containsExactlyInAnyOrder("CREATED a=1", "EXPIRED a=1")));
  }

  @Test
  void aNearCacheFollowsEveryKindOfChange() {
    RedCache<String, String> near = nodes.nearCached(uri);
    RedCache<String, String> other = nodes.cache(uri);
    List<Runnable> changes =
        List.of(
            () -> other.put("a", "2"),
            () -> other.invoke("a", Nodes.INCREMENT),
            () -> other.remove("a"),
            other::clear,
            other::removeAll);

    for (Runnable change : changes) {
      other.put("a", "1");
      eventually(() -> assertThat(near.get("a")).isEqualTo("1"));
      change.run();
      eventually(() -> assertThat(near.get("a")).isNotEqualTo("1"));
    }
  }

  @Test
  void thousandsOfKeysAreWrittenListedAndClearedInBulk() {
    Map<String, String> entries = Nodes.entries(2_500, "v");
    RedCache<String, String> other = nodes.cache(uri);

    nodes.cache(uri).putAll(entries);

    assertThat(other.getAll(entries.keySet())).isEqualTo(entries);
    assertThat(other).hasSize(entries.size());
    other.clear();
    assertThat(other.getAll(entries.keySet())).isEmpty();
  }

  @Test
  void namesAndKeysStayText() {
    List<String> texts =
        List.of(
            "a", "a:0", "a:0}:e:", "{a}", "}{", "*", "%002a", "?", "\ud800", "\ud801", "]] .. '");
    CacheManager manager = nodes.manager(uri);
    List<RedCache<String, String>> caches =
        texts.stream().map(name -> Nodes.cache(manager, name)).toList();
    List<String> keys = List.of("", "{a}", "}", "{", "*", "a:b", "entries");
    for (int i = 0; i < caches.size(); i++) {
      for (String key : keys) {
        caches.get(i).put(key, key + i);
      }
    }

    for (int i = 0; i < caches.size(); i++) {
      String suffix = Integer.toString(i);
      assertThat(caches.get(i))
          .hasSameSizeAs(keys)
          .allMatch(entry -> entry.getValue().equals(entry.getKey() + suffix));
      manager.destroyCache(texts.get(i));
    }
  }

  private static Call<String> load(RedCache<String, String> cache, Gate gate, String value) {
    return Call.start(
        () ->
            cache.get(
                "a",
                key -> {
                  gate.pass();
                  return value;
                }));
  }

  /** The locks in this test's namespace, as they are stored. */
  private List<Object> locks() {
    List<Object> locks = new ArrayList<>();
    for (RedisProcess server : servers) {
      for (String name : server.keys("*" + nodes.namespace + "*:locks")) {
        locks.addAll((List<?>) server.call("HVALS", name));
      }
    }
    return locks;
  }
}

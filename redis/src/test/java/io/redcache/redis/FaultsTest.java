package io.redcache.redis;

import static io.redcache.redis.testing.RedisProcess.HOST;
import static io.redcache.redis.testing.RedisProcess.await;
import static io.redcache.testing.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.redcache.RedCache;
import io.redcache.internal.time.Nanos;
import io.redcache.redis.internal.client.Deadline;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.RedisCluster;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.remote.internal.server.StoreUnreachableException;
import io.redcache.testing.Call;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real processes die, freeze and fail over. Every call ends, and no write is made twice. */
@NeedsRedis
@Tag("faults")
class FaultsTest {
  private static final String[] IMPATIENT = {Nodes.TIMEOUT, "2s"};

  @RegisterExtension final Nodes nodes = new Nodes();

  @Test
  void aKilledServerFailsCallsUntilItIsBack() {
    RedisProcess server = nodes.closing(RedisProcess.start());
    RedCache<String, String> cache = nodes.cache(server.uri(), IMPATIENT);
    RedCache<String, String> near = nodes.nearCached(server.uri());
    cache.put("a", "1");
    near.get("a");

    server.kill();
    assertEveryCallFails(cache);
    server.restart();

    assertThat(cache.get("a")).isNull();
    assertThat(near.get("a")).isNull();
    assertNearCacheFollows(cache, near);
  }

  @Test
  void aFrozenServerFailsCallsAndMakesNoneOfThemWhenItThaws() {
    RedisProcess server = nodes.closing(RedisProcess.start());
    RedCache<String, String> cache = nodes.cache(server.uri(), IMPATIENT);
    cache.put("a", "1");

    server.freeze();
    assertEveryCallFails(cache);
    server.thaw();

    assertThat(cache.get("a")).isEqualTo("1");
  }

  @Test
  void aSilentSubscriptionEndsTheUseOfTheNearCache() {
    RedisProcess server = nodes.closing(RedisProcess.start());
    RedCache<String, String> near =
        nodes.cache(
            server.uri(),
            Nodes.TIMEOUT,
            "2s",
            "redcache.near-cache.caches",
            Nodes.CACHE,
            "redcache.near-cache.max-age",
            "1h");
    near.put("a", "1");
    near.get("a");

    server.freeze();

    eventually(() -> assertThatThrownBy(() -> near.get("a")).isInstanceOf(CacheException.class));
  }

  @Test
  void sentinelsNewMasterTakesOver() {
    RedisProcess master = nodes.closing(RedisProcess.start());
    RedisProcess replica =
        nodes.closing(RedisProcess.start("replicaof " + HOST + " " + master.port()));
    await(
        "the replica is in step",
        () -> replica.call("INFO").toString().contains("master_link_status:up"));
    RedisProcess sentinel =
        nodes.closing(
            RedisProcess.sentinelOf(
                master,
                "sentinel down-after-milliseconds main 2000",
                "sentinel failover-timeout main 5000"));
    await(
        "Sentinel knows the replica",
        () ->
            sentinel
                .call("SENTINEL", "REPLICAS", "main")
                .toString()
                .contains("master-link-status, ok"));

    assertSurvives("redis-sentinel://" + sentinel.address() + "#main", master::kill);
  }

  @Test
  void aClustersReplicaTakesOver() {
    RedisCluster cluster = nodes.closing(new RedisCluster("cluster-node-timeout 3000"));
    RedisProcess first = cluster.nodes().get(0);
    cluster.addReplicaOf(first);

    assertSurvives(cluster.uri(), first::kill);
  }

  @Test
  void connectionsThatKeepDroppingDoubleNoWrite() {
    RedisProcess server = nodes.closing(RedisProcess.start());

    assertSurvives(
        server.uri(),
        () -> {
          for (int i = 0; i < 20; i++) {
            server.call("CLIENT", "KILL", "TYPE", i % 4 == 0 ? "pubsub" : "normal");
            LockSupport.parkNanos(50 * Nanos.MILLISECOND);
          }
        });
  }

  @Test
  void reshardingUnderLoadFailsAndLosesNothing() {
    RedisCluster cluster = nodes.closing(new RedisCluster());
    RedCache<String, String> cache = nodes.cache(cluster.uri());
    Map<String, String> entries = Nodes.entries(500, "v");
    cache.putAll(entries);
    RedisProcess from = cluster.nodes().get(0);
    List<Long> slots =
        from.keys("*index").stream()
            .map(name -> (Long) from.call("CLUSTER", "KEYSLOT", name))
            .distinct()
            .toList();
    Counters counters = new Counters(cache);

    slots.forEach(slot -> cluster.move(slot, from, cluster.nodes().get(1), () -> {}));

    counters.stop();
    assertThat(counters.failed.sum()).isZero();
    assertThat(counters.total()).isEqualTo(counters.made.sum());
    assertThat(cache.getAll(entries.keySet())).isEqualTo(entries);
  }

  @Test
  void aKilledRefreshersLeaseAndLockPassOn() throws IOException {
    String uri = RedisProcess.shared().uri();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process refresher =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Refresher.class.getName(),
                uri,
                nodes.namespace)
            .redirectErrorStream(true)
            .start();
    nodes.closing(refresher::destroyForcibly);
    assertThat(refresher.inputReader(UTF_8).lines().anyMatch(Refresher.BUSY::equals)).isTrue();
    RedCache<String, String> cache = nodes.cache(uri);
    AtomicInteger loads = new AtomicInteger();
    List<Call<String>> readers =
        Call.startBlocked(3, () -> cache.get("loaded", key -> "load " + loads.incrementAndGet()));
    Call<Boolean> writer = Call.run(() -> cache.put("locked", "1")).awaitBlocked();

    refresher.destroyForcibly();

    assertThat(readers).map(Call::result).containsOnly("load 1");
    writer.result();
    assertThat(cache.get("locked")).isEqualTo("1");
  }

  @Test
  void aLivingHolderKeepsItsLockPastItsTimeToLive() {
    RedCache<String, String> cache = nodes.cache(RedisProcess.shared().uri(), IMPATIENT);
    RedCache<String, String> other = nodes.cache(RedisProcess.shared().uri());

    Call<Void> waiter =
        cache.invoke(
            "n",
            (entry, arguments) -> {
              Call<Void> call = Call.start(() -> other.invoke("n", Nodes.INCREMENT));
              new CompletableFuture<>().completeOnTimeout("", 12, TimeUnit.SECONDS).join();
              Nodes.INCREMENT.process(entry);
              return call;
            });

    waiter.result();
    assertThat(cache.get("n")).isEqualTo("2");
  }

  private void assertSurvives(String uri, Runnable fault) {
    RedCache<String, String> cache = nodes.cache(uri, IMPATIENT);
    RedCache<String, String> near = nodes.nearCached(uri);
    Map<String, String> cleared = Nodes.entries(200, "old");
    cache.putAll(cleared);
    cache.clear();
    Counters counters = new Counters(cache);

    fault.run();
    await("every master serves", () -> catchThrowable(cache::estimatedSize) == null);

    counters.stop();
    assertThat(counters.total())
        .isPositive()
        .isLessThanOrEqualTo(counters.made.sum() + counters.failed.sum());
    assertThat(cache.getAll(cleared.keySet())).isEmpty();
    assertNearCacheFollows(cache, near);
  }

  private static void assertNearCacheFollows(
      Cache<String, String> cache, Cache<String, String> near) {
    for (String value : List.of("2", "3", "4")) {
      Map<String, String> entries = Nodes.entries(200, value);
      cache.putAll(entries);
      eventually(() -> assertThat(near.getAll(entries.keySet())).isEqualTo(entries));
    }
  }

  private static void assertEveryCallFails(RedCache<String, String> cache) {
    Stream<Runnable> calls =
        Stream.of(
            () -> cache.get("a"),
            () -> cache.put("a", "2"),
            () -> cache.remove("a"),
            () -> cache.invoke("a", Nodes.INCREMENT),
            () -> cache.get("b", key -> "v"),
            cache::clear);
    for (Call<Boolean> call : calls.map(Call::run).toList()) {
      assertThatThrownBy(call::result)
          .hasStackTraceContaining(StoreUnreachableException.class.getName());
    }
  }

  /** Threads that increment keys of their own until they are stopped. */
  private static final class Counters {
    final LongAdder made = new LongAdder();
    final LongAdder failed = new LongAdder();
    private final Set<String> keys =
        IntStream.range(0, 8).mapToObj(n -> "counter-" + n).collect(Collectors.toSet());
    private final Cache<String, String> cache;
    private final List<Call<Boolean>> threads;
    private volatile boolean stopped;

    Counters(Cache<String, String> cache) {
      this.cache = cache;
      threads = keys.stream().map(key -> Call.run(() -> count(key))).toList();
      await("they are under way", () -> made.sum() > 200);
    }

    void stop() {
      stopped = true;
      threads.forEach(Call::result);
    }

    long total() {
      return cache.getAll(keys).values().stream().mapToLong(Long::parseLong).sum();
    }

    private void count(String key) {
      Deadline deadline = Deadline.after(Duration.ofMinutes(1));
      while (!stopped && !deadline.hasPassed()) {
        try {
          cache.invoke(key, Nodes.INCREMENT);
          made.increment();
        } catch (CacheException e) {
          failed.increment();
        }
        LockSupport.parkNanos(5 * Nanos.MILLISECOND);
      }
    }
  }
}

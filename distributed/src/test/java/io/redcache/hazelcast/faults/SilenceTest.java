package io.redcache.hazelcast.faults;

import static io.redcache.hazelcast.testing.Loopback.properties;
import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import io.redcache.RedCache;
import io.redcache.hazelcast.testing.Jvm;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.integration.CacheWriter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One of two members is frozen, for less than the minute after which the other gives it up. */
@Tag("faults")
class SilenceTest {
  private static final String TIMEOUT = "redcache.cluster.timeout";

  /** Well over twice the timeout, and well under the minute that Hazelcast would take. */
  private static final Duration BOUND = Duration.ofSeconds(20);

  @RegisterExtension final Nodes nodes = new Nodes();

  @Test
  void everyCallEndsOnAnyKindOfNodeAndNoLockIsLeft() {
    Loopback cluster = Loopback.of(2);
    HazelcastInstance member = cluster.startHere(0);
    nodes.closing(member.getLifecycleService()::terminate);
    Jvm other = nodes.closing(cluster.startStock(1));
    HazelcastInstance usersClient = cluster.startClient();
    nodes.closing(usersClient::shutdown);
    List<RedCache<String, String>> caches =
        Stream.of(
                cluster.client(TIMEOUT, "4s"),
                properties(TIMEOUT, "4s", "hazelcast.instance.itself", usersClient),
                properties(TIMEOUT, "4s", "hazelcast.instance.itself", member))
            .map(settings -> nodes.cache(settings, strings()))
            .toList();
    eventually(() -> assertThat(member.getPartitionService().isClusterSafe()).isTrue());
    String far = keyOfOther(member);
    List<Consumer<RedCache<String, String>>> calls = callsOn(far);

    other.freeze();
    Waits.together(
        caches.size() * calls.size(),
        n -> {
          long began = System.nanoTime();
          assertThatThrownBy(() -> calls.get(n % calls.size()).accept(caches.get(n / calls.size())))
              .as("call %d", n)
              .isInstanceOf(CacheException.class)
              .hasMessageContaining("'cache'");
          assertThat(Waits.since(began)).as("call %d", n).isLessThan(BOUND);
        });
    other.thaw();

    // The requests that were given up are granted now, each with a lease of a minute.
    long thawed = System.nanoTime();
    for (Cache<String, String> cache : caches) {
      eventually(() -> cache.getAndPut(far, "after"));
    }
    Waits.pause(Duration.ofSeconds(5));
    eventually(
        () ->
            assertThat(member.getMap(nodes.mapName("redcache")).isLocked(bytesOf(far))).isFalse());
    assertThat(Waits.since(thawed)).isLessThan(Duration.ofSeconds(40));
  }

  @Test
  void aCallerThatHoldsManyLocksWaitsForTheirMemberOnlyOnce() {
    Loopback cluster = Loopback.of(2);
    HazelcastInstance member = cluster.startHere(0);
    nodes.closing(member.getLifecycleService()::terminate);
    Jvm other = nodes.closing(cluster.startStock(1));
    eventually(() -> assertThat(member.getPartitionService().isClusterSafe()).isTrue());
    Cache<String, String> cache =
        nodes.cache(
            properties(TIMEOUT, "4s", "hazelcast.instance.itself", member),
            strings().setWriteThrough(true).setCacheWriterFactory(() -> new Freezing(other)));
    Map<String, String> entries =
        IntStream.range(0, 50).boxed().collect(Collectors.toMap(n -> "k" + n, n -> "v"));
    long began = System.nanoTime();

    assertThatThrownBy(() -> cache.putAll(entries)).isInstanceOf(CacheException.class);

    assertThat(Waits.since(began)).isLessThan(BOUND);
    other.thaw();
  }

  /** A writer runs while its caller holds every key's lock. */
  private record Freezing(Jvm member) implements CacheWriter<String, String> {
    @Override
    public void writeAll(Collection<Cache.Entry<? extends String, ? extends String>> entries) {
      member.freeze();
      entries.clear();
    }

    @Override
    public void write(Cache.Entry<? extends String, ? extends String> entry) {}

    @Override
    public void delete(Object key) {}

    @Override
    public void deleteAll(Collection<?> keys) {}
  }

  @Test
  void aProcessorThatUsesMostOfItsLeaseFailsNoOtherWriter() {
    Cache<String, String> cache = nodes.onClient(strings(), TIMEOUT, "4s");
    List<Runnable> writes =
        List.of(
            () -> cache.put("k", "v"),
            () -> cache.putAll(Map.of("k", "v", "other", "v")),
            () -> cache.remove("k"),
            () -> cache.invoke("k", (entry, arguments) -> entry.exists()),
            cache::clear);
    cache.put("k", "old");

    List<CompletableFuture<Void>> waiting =
        cache.invoke(
            "k",
            (entry, arguments) -> {
              List<CompletableFuture<Void>> started =
                  writes.stream().map(Waits::onNewThread).toList();
              Waits.pause(Duration.ofSeconds(40));
              assertThat(started).noneMatch(CompletableFuture::isDone);
              entry.setValue("slow");
              return started;
            });

    waiting.forEach(CompletableFuture::join);
    assertThat(cache.get("k")).isIn(null, "v");
  }

  @Test
  @Timeout(200)
  void aWriterWaitsPastTheTimeoutForALockWhoseMemberAnswersButNotForEver() {
    Cache<String, String> cache = nodes.onClient(strings(), TIMEOUT, "4s");
    nodes.map("redcache").lock(bytesOf("k"));
    List<Runnable> writes =
        List.of(
            () -> cache.put("k", "v"),
            () -> cache.invoke("k", (entry, arguments) -> entry.exists()));

    Waits.together(
        writes.size(),
        n ->
            assertThatThrownBy(writes.get(n)::run)
                .isExactlyInstanceOf(CacheException.class)
                .hasMessageContaining("stayed locked for 120 s"));

    nodes.map("redcache").unlock(bytesOf("k"));
    eventually(() -> cache.getAndPut("k", "after"));
  }

  private static List<Consumer<RedCache<String, String>>> callsOn(String key) {
    return List.of(
        cache -> cache.get(key),
        cache -> cache.get(key, unused -> "loaded"),
        cache -> cache.getAll(Set.of(key, "other")),
        cache -> cache.put(key, "v"),
        cache -> cache.putAll(Map.of(key, "v")),
        cache -> cache.remove(key),
        cache -> cache.replace(key, "v", "w"),
        cache -> cache.invoke(key, (entry, arguments) -> entry.exists()));
  }

  private static String keyOfOther(HazelcastInstance member) {
    return IntStream.range(0, 1_000)
        .mapToObj(n -> "k" + n)
        .filter(
            key ->
                !member.getPartitionService().getPartition(bytesOf(key)).getOwner().localMember())
        .findFirst()
        .orElseThrow();
  }

  private static byte[] bytesOf(String key) {
    return ("\1" + key).getBytes(UTF_8);
  }
}

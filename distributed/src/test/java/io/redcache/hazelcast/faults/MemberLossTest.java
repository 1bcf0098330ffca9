package io.redcache.hazelcast.faults;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import io.redcache.hazelcast.testing.Heard;
import io.redcache.hazelcast.testing.Jvm;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Stock members that are killed. */
@Tag("faults")
class MemberLossTest {
  private static final int LOGS = 24;

  @RegisterExtension final Nodes nodes = new Nodes();

  private final Set<String> acknowledgedPuts = ConcurrentHashMap.newKeySet();
  private final Set<String> acknowledgedAppends = ConcurrentHashMap.newKeySet();
  private final AtomicInteger sequence = new AtomicInteger();

  /** Hazelcast acknowledges a write whose backup is overdue, or whose member is dying. */
  @Test
  void withOneBackupOnlyWritesUnderWayCanBeLostAndNoProcessorIsAppliedTwice() {
    Loopback cluster = Loopback.of(2);
    Jvm doomed = nodes.closing(cluster.startStock(0));
    // Partitions are dealt out on first use, so each has its backup from the start.
    nodes.closing(cluster.startStock(1));
    doomed.await("Members {size:2");
    Cache<String, String> cache =
        nodes.cache(cluster.client("redcache.cluster.backups", "1"), strings());
    AtomicBoolean writing = new AtomicBoolean(true);
    CompletableFuture<Void> writers =
        Waits.onNewThread(() -> Waits.together(8, thread -> write(cache, thread, writing)));

    try {
      awaitMoreWrites();
      Set<String> earlierPuts = Set.copyOf(acknowledgedPuts);
      Set<String> earlierAppends = Set.copyOf(acknowledgedAppends);
      awaitMoreWrites();
      doomed.kill();
      awaitMoreWrites();
      acknowledgedPuts.retainAll(earlierPuts);
      acknowledgedAppends.retainAll(earlierAppends);
      awaitMoreWrites();
    } finally {
      writing.set(false);
      writers.join();
    }

    assertThat(cache.getAll(acknowledgedPuts)).hasSameSizeAs(acknowledgedPuts);
    List<String> appended =
        IntStream.range(0, LOGS)
            .mapToObj(n -> cache.get("log" + n))
            .flatMap(String::lines)
            .toList();
    assertThat(appended).doesNotHaveDuplicates().containsAll(acknowledgedAppends);
  }

  @Test
  void callsFailInTimeWhileTheClusterIsAwayAndWorkAgainWhenItIsBack() {
    Loopback cluster = Loopback.of(1);
    Jvm member = nodes.closing(cluster.startStock(0));
    RedCache<String, String> cache = nodes.cache(cluster.client(), strings().setMaximumSize(1_000));
    List<String> heard = Heard.on(cache);
    cache.put("k", "before");

    member.kill();

    List<Runnable> calls =
        List.of(
            () -> cache.get("k"),
            () -> cache.put("k", "lost"),
            () -> cache.get("k", key -> "lost"),
            () -> cache.invoke("k", (entry, arguments) -> entry.getValue()),
            cache::clear);
    for (Runnable call : calls) {
      long began = System.nanoTime();
      assertThatThrownBy(call::run)
          .isInstanceOf(CacheException.class)
          .hasMessageContaining(cluster.addresses());
      assertThat(Waits.since(began)).isLessThan(Duration.ofSeconds(30));
    }

    nodes.closing(cluster.startStock(0));
    eventually(() -> assertThat(cache.get("k")).isNull());
    nodes.cache(cluster.client(), strings()).put("k", "after");
    eventually(() -> assertThat(heard).containsExactly("CREATED k before", "CREATED k after"));
    IntStream.range(0, 1_200).forEach(n -> cache.put("k" + n, "v"));
    assertThat(cache.estimatedSize()).isLessThanOrEqualTo(1_000);
  }

  private void write(Cache<String, String> cache, int thread, AtomicBoolean writing) {
    while (writing.get()) {
      int number = sequence.incrementAndGet();
      String id = "write" + number;
      try {
        if (thread < 2) {
          cache.put(id, "v");
          acknowledgedPuts.add(id);
        } else {
          cache.invoke(
              "log" + number % LOGS,
              (log, arguments) -> {
                log.setValue((log.exists() ? log.getValue() : "") + id + "\n");
                return null;
              });
          acknowledgedAppends.add(id);
        }
      } catch (CacheException e) {
        Waits.pause(Duration.ofMillis(10)); // Unacknowledged: applied once, or not at all.
      }
    }
  }

  private void awaitMoreWrites() {
    int puts = acknowledgedPuts.size();
    int appends = acknowledgedAppends.size();
    eventually(
        () -> {
          assertThat(acknowledgedPuts.size()).isGreaterThan(puts + 500);
          assertThat(acknowledgedAppends.size()).isGreaterThan(appends + 500);
        });
  }
}

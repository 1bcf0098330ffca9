package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The refresh rules between a member and a client, on one injected clock. */
class TwoNodesTest {
  private static final javax.cache.expiry.Duration LIFETIME =
      new javax.cache.expiry.Duration(SECONDS, 100);

  @RegisterExtension final Nodes nodes = new Nodes();

  private final AtomicLong now = new AtomicLong();
  private RedCache<String, String> one;
  private RedCache<String, String> other;

  @ParameterizedTest
  @CsvSource({
    "RED, 99, 1",
    "ADAPTIVE, 99, 1",
    "BUSY_LOCK, 101, 1",
    "CLASSIC_RED, 99, 8",
    "OFF, 101, 8"
  })
  void aModeHasAsManyRefreshersInAClusterAsInOneJvm(RefreshMode mode, int age, int refreshers) {
    open(configuration().setRefreshMode(mode).setLeaseTimeout(Duration.ofSeconds(5)));
    one.put("k", "old");
    at(age);
    AtomicInteger misses = new AtomicInteger();

    Waits.together(8, n -> misses.addAndGet((n % 2 == 0 ? one : other).get("k") == null ? 1 : 0));

    assertThat(misses).hasValue(refreshers);
  }

  @Test
  void anotherNodesPutAfterAnEarlyMissStartsANewLifetime() {
    open(configuration().setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(LIFETIME)));
    one.put("k", "old");
    at(90);
    assertThat(one.get("k")).isNull();

    other.put("k", "new");

    at(150);
    assertThat(one.get("k")).isEqualTo("new");
  }

  @Test
  void anotherNodeTakesOverALeaseThatRanOut() {
    open(configuration().setLeaseTimeout(Duration.ofSeconds(5)));
    one.put("k", "old");
    at(90);
    assertThat(one.get("k")).isNull();
    assertThat(other.get("k")).isEqualTo("old");

    at(95);

    assertThat(other.get("k")).isNull();
    assertThat(other.statistics().getExpiredLeases()).isEqualTo(1);
  }

  @Test
  void aColdLoadIsSharedWithAnotherNode() {
    open(configuration());
    CompletableFuture<String> backend = new CompletableFuture<>();
    long began = System.nanoTime();
    CompletableFuture<String> first = one.getAsync("k", key -> backend);
    CompletableFuture<String> second =
        other.getAsync("k", key -> CompletableFuture.completedFuture("a second load"));

    backend.complete("loaded");

    List<String> results = List.of(result(first), result(second));
    Waits.assumeNoStallSince(began);
    assertThat(results).containsOnly("loaded");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"put", "remove", "removeAll", "clear", "put, remove", "put, expire", "put, evict"})
  void anotherNodesChangeBeatsALoadInFlight(String changes) {
    open(changes.endsWith("evict") ? configuration().setMaximumSize(1_000) : configuration());
    CompletableFuture<String> backend = new CompletableFuture<>();
    CompletableFuture<String> load = one.getAsync("k", key -> backend);

    for (String change : changes.split(", ", -1)) {
      switch (change) {
        case "put" -> other.put("k", "written");
        case "remove" -> other.remove("k");
        case "removeAll" -> other.removeAll();
        case "clear" -> other.clear();
        case "expire" -> {
          at(200);
          other.cleanUp();
        }
        default -> {
          eventually(() -> assertThat(nodes.map("redcache-leases").isEmpty()).isTrue());
          nodes.map("redcache").clear(); // An eviction, too, takes the entry and nothing else.
        }
      }
    }
    backend.complete("loaded");

    assertThat(result(load)).isEqualTo("loaded");
    assertThat(one.get("k")).isEqualTo(changes.equals("put") ? "written" : null);
  }

  @Test
  void oneNodesFailedProbeBacksTheOtherOff() {
    open(configuration().setStaleOnError(Duration.ofMinutes(10)));
    one.put("k", "old");
    at(200);
    AtomicInteger probes = new AtomicInteger();
    Function<String, String> down =
        key -> {
          probes.incrementAndGet();
          throw new IllegalStateException("the backend is down");
        };

    assertThat(List.of(one.get("k", down), other.get("k", down))).containsOnly("old");
    assertThat(probes).hasValue(1);
    at(300);
    assertThat(other.get("k", key -> "new")).isEqualTo("new");
  }

  @Test
  void anAbsenceThatOneNodeLoadedSparesTheOtherALoad() {
    open(configuration().setNegativeTimeToLive(Duration.ofSeconds(10)));
    one.get("k", key -> null);

    assertThat(other.get("k", key -> "found")).isNull();
    at(10);
    assertThat(other.get("k", key -> "found")).isEqualTo("found");
  }

  @Test
  void theAdaptiveWindowFollowsALoadThatAnotherNodeMeasured() {
    open(configuration().setRefreshMode(RefreshMode.ADAPTIVE));
    one.get(
        "slow",
        key -> {
          at(20);
          return "old";
        });
    one.get(
        "fast",
        key -> {
          now.addAndGet(Duration.ofMillis(10).toNanos());
          return "old";
        });
    at(105);

    assertThat(other.get("slow")).isNull();
    assertThat(other.get("fast")).isEqualTo("old");
  }

  @Test
  void aReadOnOneNodeKeepsAnIdleEntryAliveForTheOther() {
    open(configuration().setExpiryPolicyFactory(AccessedExpiryPolicy.factoryOf(LIFETIME)));
    one.put("k", "v");
    at(90);
    other.get("k");

    at(180);
    assertThat(one.containsKey("k")).isTrue();
    at(190);
    assertThat(one.containsKey("k")).isFalse();
  }

  @Test
  void aReadKeepsAnIdleEntryAliveThatAnotherNodeHasLocked() {
    open(configuration().setExpiryPolicyFactory(AccessedExpiryPolicy.factoryOf(LIFETIME)));
    one.put("k", "v");
    at(90);

    one.invoke("k", (entry, arguments) -> Waits.onNewThread(() -> other.get("k")).join());
    other.cleanUp();

    at(180);
    eventually(() -> assertThat(one.containsKey("k")).isTrue());
  }

  @Test
  void processorsOnTwoNodesExcludeEachOther() {
    open(configuration());
    one.put("k", "");

    Waits.together(
        4,
        n -> {
          for (int i = 0; i < 100; i++) {
            (n % 2 == 0 ? one : other)
                .invoke(
                    "k",
                    (entry, arguments) -> {
                      entry.setValue(entry.getValue() + "x");
                      return null;
                    });
          }
        });

    assertThat(other.get("k")).hasSize(400);
  }

  @Test
  void anInterruptedThreadIsServedKeepsItsFlagAndLeavesNoLock() {
    open(configuration());
    List<Object> seen = new ArrayList<>();

    Waits.onNewThread(
            () -> {
              Thread.currentThread().interrupt();
              other.put("k", "v");
              seen.add(other.getAndPut("k", "w"));
              seen.add(Thread.interrupted());
            })
        .join();

    assertThat(seen).containsExactly("v", true);
    assertThat(one.getAndRemove("k")).isEqualTo("w");
  }

  @Test
  void closingANodeKeepsTheEntriesAndDestroyingTheCacheDropsThem() {
    open(configuration());
    one.put("k", "v");
    one.close();
    assertThat(other.get("k")).isEqualTo("v");

    one.getCacheManager().destroyCache(Nodes.CACHE);

    assertThat(other.get("k")).isNull();
  }

  private RedCacheConfiguration<String, String> configuration() {
    return strings()
        .setTimeToLive(Duration.ofSeconds(100))
        .setTimeSource(now::get)
        .setRandomSource(() -> 0.001);
  }

  private void open(RedCacheConfiguration<String, String> configuration) {
    one = nodes.onMember(configuration);
    other = nodes.onClient(configuration);
  }

  private void at(long seconds) {
    now.set(SECONDS.toNanos(seconds));
  }

  private static String result(CompletableFuture<String> future) {
    return future.orTimeout(60, SECONDS).join();
  }
}

package io.redcache.hazelcast.faults;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.RefreshMode;
import io.redcache.hazelcast.testing.Application;
import io.redcache.hazelcast.testing.Jvm;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Applications in JVMs of their own, as clients of a stock member. */
@Tag("faults")
class ApplicationsTest {
  private static final Loopback CLUSTER = Loopback.of(1);
  private static Jvm member;

  @RegisterExtension final Nodes nodes = new Nodes();

  @BeforeAll
  static void startMember() {
    member = CLUSTER.startStock(0);
  }

  @AfterAll
  static void stopMember() {
    member.close();
  }

  @Test
  void twoHundredThreadsOfThreeJvmsMakeOneLoadOfAColdKey() {
    Properties settings =
        CLUSTER.client(
            "redcache.caches.waiting.cold-key-wait", "2m", "redcache.caches.plain.ttl", "1h");
    List<Jvm> jvms = Stream.generate(() -> start(settings)).limit(3).toList();
    jvms.forEach(Jvm::answer);

    for (String crowd : List.of("crowd-get-then-put waiting k ", "crowd-load plain k ")) {
      List<Integer> threads = List.of(67, 67, 66);
      for (int i = 0; i < jvms.size(); i++) {
        jvms.get(i).send(crowd + threads.get(i));
      }
      assertThat(jvms.stream().map(Jvm::answer)).as(crowd).containsExactlyInAnyOrder("1", "0", "0");
    }
  }

  @Test
  void aLoadKeepsItsLeaseWhileItsJvmLivesAndOneOtherTakesOverWhenItIsKilled() {
    Jvm refresher = startWithStaleEntry("1s");
    RedCache<String, String> survivor = survivor();
    assertThat(refresher.ask("load-for-ever cache k")).isEqualTo("loading");

    // Longer than both the lease and the silence after which a JVM is given up.
    for (long began = System.nanoTime(); Waits.since(began).toSeconds() < 6; ) {
      assertThat(survivor.get("k", key -> "too soon")).isEqualTo("stale");
      Waits.pause(Duration.ofMillis(50));
    }
    refresher.kill();

    assertThat(loadsUntilRenewed(survivor, true)).isEqualTo(1);
  }

  @Test
  void oneOtherCallerTakesOverFromAKilledCallerOfGetThenPut() {
    Jvm refresher = startWithStaleEntry("2s");
    RedCache<String, String> survivor = survivor();
    assertThat(refresher.ask("get cache k")).isEqualTo("null");

    refresher.kill();

    assertThat(loadsUntilRenewed(survivor, false)).isEqualTo(1);
    assertThat(survivor.statistics().getExpiredLeases()).isEqualTo(1);
  }

  @Test
  void thoseWhoWaitForAKilledColdLoadShareOneNewLoad() {
    Jvm loader = start(CLUSTER.client("redcache.caches.cache.lease-timeout", "1s"));
    loader.answer();
    RedCache<String, String> survivor = survivor();
    assertThat(loader.ask("load-for-ever cache k")).isEqualTo("loading");

    loader.kill();

    assertThat(Application.crowd(survivor, "k", 16, true)).isEqualTo(1);
  }

  private Jvm startWithStaleEntry(String lease) {
    Jvm application =
        start(
            CLUSTER.client(
                "redcache.caches.cache.mode", "busy-lock",
                "redcache.caches.cache.ttl", "1ms",
                "redcache.caches.cache.max-stale", "1h",
                "redcache.caches.cache.lease-timeout", lease));
    application.answer();
    application.ask("put cache k stale");
    Waits.pause(Duration.ofMillis(100));
    return application;
  }

  private RedCache<String, String> survivor() {
    return nodes.cache(
        CLUSTER.client(),
        strings()
            .setRefreshMode(RefreshMode.BUSY_LOCK)
            .setTimeToLive(Duration.ofHours(1))
            .setLeaseTimeout(Duration.ofMinutes(1)));
  }

  private static int loadsUntilRenewed(RedCache<String, String> cache, boolean loading) {
    int[] loads = {0};
    eventually(
        () -> {
          loads[0] += Application.crowd(cache, "k", 16, loading);
          assertThat(cache.containsKey("k")).isTrue();
        });
    return loads[0];
  }

  private Jvm start(Properties settings) {
    return nodes.closing(Application.start(nodes.inNamespace(settings)));
  }
}

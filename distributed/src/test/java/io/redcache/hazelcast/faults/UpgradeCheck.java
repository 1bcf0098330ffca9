package io.redcache.hazelcast.faults;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.Hazelcast;
import io.redcache.EntrySettings;
import io.redcache.RedCache;
import io.redcache.hazelcast.testing.Application;
import io.redcache.hazelcast.testing.Jvm;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import javax.cache.Cache;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A node of release 1.0.0 beside two of this one, each in a JVM of its own. {@code
 * .ci/check-upgrade} runs this, with the property {@code upgrade.from} naming a built tree of that
 * release.
 */
class UpgradeCheck {
  private static final int INCREMENTS = 300;

  @RegisterExtension final Nodes nodes = new Nodes();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void oldAndNewNodesShareACluster(boolean stockMembers) {
    Loopback cluster = Loopback.of(2);
    for (int i = 0; i < 2; i++) {
      nodes.closing(stockMembers ? cluster.startStock(i) : cluster.startWithOurJars(i));
    }
    Properties settings =
        nodes.inNamespace(
            cluster.client(
                "redcache.cluster.timeout", "1m",
                "redcache.caches.cache.mode", "busy-lock",
                "redcache.caches.cache.ttl", "1h",
                "redcache.caches.cache.cold-key-wait", "1m",
                "redcache.caches.cache.lease-timeout", "1m"));
    Jvm old = nodes.closing(startOld(settings));
    Jvm current = nodes.closing(Application.start(settings));
    List<Jvm> all = List.of(old, current, nodes.closing(Application.start(settings)));
    all.forEach(Jvm::answer);
    RedCache<String, String> ageing =
        nodes.cache(
            cluster.client(),
            strings().setTimeToLive(Duration.ofMillis(1)).setMaxStale(Duration.ofHours(1)));

    assertReadsEntries(old, current);
    assertReadsEntries(current, old);
    assertOneLoadForEachRefresh(all, ageing);
    assertNoIncrementIsLost(all);
    assertOnlyNewNodesKnowTags(old, current, ageing);
  }

  private static Jvm startOld(Properties settings) {
    Path tree = Path.of(System.getProperty("upgrade.from"));
    String classPath =
        String.join(
            File.pathSeparator,
            tree.resolve("provider/target/redcache-provider-1.0.0.jar").toString(),
            tree.resolve("distributed/target/redcache-hazelcast-1.0.0.jar").toString(),
            Jvm.classPathOf(Hazelcast.class, Cache.class, Application.class));
    List<String> arguments = Application.flags(settings, "-Dhazelcast.logging.type=none");
    arguments.add(Application.class.getName());
    return Jvm.start(classPath, arguments);
  }

  private static void assertReadsEntries(Jvm reader, Jvm writer) {
    writer.ask("put cache text written");
    assertThat(reader.ask("get cache text")).isEqualTo("written");
    assertThat(reader.ask("remove cache text")).isEqualTo("true");
    assertThat(writer.ask("remove cache text")).isEqualTo("false");

    String value = UUID.randomUUID().toString();
    writer.ask("put-list cache serialized " + value);
    assertThat(reader.ask("get-list cache serialized")).isEqualTo("[" + value + ", 2]");
  }

  /** Each node in turn gets a head start, so that each release meets the other's leases. */
  private static void assertOneLoadForEachRefresh(List<Jvm> all, Cache<String, String> ageing) {
    for (String crowd : List.of("crowd-load", "crowd-get-then-put")) {
      for (boolean cold : List.of(true, false)) {
        for (Jvm first : all) {
          String key = UUID.randomUUID().toString();
          if (!cold) {
            ageing.put(key, "stale");
            Waits.pause(Duration.ofMillis(50));
          }
          String command = crowd + " cache " + key + " 8";
          first.send(command);
          Waits.pause(Duration.ofMillis(100));
          all.stream().filter(node -> !node.equals(first)).forEach(node -> node.send(command));

          assertThat(all.stream().map(Jvm::answer))
              .as("loads by %s of a %s key", crowd, cold ? "cold" : "stale")
              .containsExactlyInAnyOrder("1", "0", "0");
        }
      }
    }
  }

  private static void assertNoIncrementIsLost(List<Jvm> all) {
    all.forEach(node -> node.send("increment cache counter " + INCREMENTS));
    all.forEach(Jvm::answer);

    assertThat(all.stream().map(node -> node.ask("get cache counter")))
        .containsOnly(String.valueOf(all.size() * INCREMENTS));
  }

  private static void assertOnlyNewNodesKnowTags(
      Jvm old, Jvm current, RedCache<String, String> cache) {
    cache.put(
        "tagged",
        "v",
        EntrySettings.defaults().withTimeToLive(Duration.ofHours(1)).withTags("tag"));
    assertThat(old.ask("get cache tagged")).isEqualTo("v");

    cache.removeTagged("tag");

    assertThat(old.ask("get cache tagged")).as("the old node still serves it").isEqualTo("v");
    Waits.eventually(() -> assertThat(current.ask("get cache tagged")).isEqualTo("null"));
  }
}

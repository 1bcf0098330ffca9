package io.redcache.hazelcast.faults;

import static io.redcache.hazelcast.testing.Loopback.properties;
import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import io.redcache.RedCache;
import io.redcache.hazelcast.testing.Application;
import io.redcache.hazelcast.testing.Jvm;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What the manual promises of a split, with each member reached only through a {@link Link}. */
@Tag("faults")
class NetworkSplitTest {
  private static final String QUICK_TO_SPLIT_AND_MERGE =
      """
        properties:
          hazelcast.heartbeat.interval.seconds: 1
          hazelcast.max.no.heartbeat.seconds: 5
          hazelcast.merge.first.run.delay.seconds: 1
          hazelcast.merge.next.run.delay.seconds: 1
      """;

  @RegisterExtension final Nodes nodes = new Nodes();

  @Test
  void eachSideLoadsOnceAndBothShareOneCacheAgainAfterTheMerge(@TempDir Path folder)
      throws IOException {
    Loopback cluster = Loopback.of(2);
    List<Link> links = List.of(link(cluster, 0), link(cluster, 1));
    Path file = Files.writeString(folder.resolve("member.yaml"), yaml(cluster, 0, links));
    Properties settings =
        properties("redcache.cluster.file", file, "redcache.caches.cache.ttl", "1h");
    Jvm there = nodes.closing(Application.start(nodes.inNamespace(settings)));
    there.answer();
    HazelcastInstance member = Loopback.startHere(yaml(cluster, 1, links));
    nodes.closing(member.getLifecycleService()::terminate);
    RedCache<String, String> here =
        nodes.cache(properties("hazelcast.instance.itself", member), strings());
    awaitMembers(member, 2);
    there.ask("put cache before shared");

    links.forEach(Link::cut);
    awaitMembers(member, 1);

    assertThat(here.get("before")).isEqualTo("shared");
    assertThat(Application.crowd(here, "during", 8, true)).isEqualTo(1);
    assertThat(there.ask("crowd-load cache during 8")).isEqualTo("1");

    for (Link link : links) {
      link.mend();
    }
    awaitMembers(member, 2);

    eventually(
        () -> {
          here.put("after", "shared");
          assertThat(there.ask("get cache after")).isEqualTo("shared");
        });
  }

  @Test
  void aClientThatIsCutOffInSilenceFailsInTimeAndRecovers() throws IOException {
    Loopback cluster = Loopback.of(1);
    Link link = link(cluster, 0);
    nodes.closing(Loopback.startStock(yaml(cluster, 0, List.of(link))));
    Loopback throughLink = new Loopback(cluster.name(), List.of(link.port()));
    Cache<String, String> cache =
        nodes.cache(throughLink.client("redcache.cluster.timeout", "4s"), strings());
    cache.put("k", "v");

    link.cut();
    long began = System.nanoTime();

    assertThatThrownBy(() -> cache.getAndPut("k", "lost")).isInstanceOf(CacheException.class);
    assertThat(Waits.since(began)).isLessThan(Duration.ofSeconds(3 * 4));
    link.mend();
    eventually(() -> assertThat(cache.getAndPut("k", "v")).isEqualTo("v"));
  }

  private Link link(Loopback cluster, int member) throws IOException {
    return nodes.closing(new Link(cluster.ports().get(member)));
  }

  private static void awaitMembers(HazelcastInstance member, int count) {
    eventually(
        () -> {
          assertThat(member.getCluster().getMembers()).hasSize(count);
          assertThat(member.getPartitionService().isClusterSafe()).isTrue();
        });
  }

  /** A member that goes by the address of its link, and knows the others by theirs. */
  private static String yaml(Loopback cluster, int member, List<Link> links) {
    String yaml = cluster.memberYaml(member).replace("  properties:\n", QUICK_TO_SPLIT_AND_MERGE);
    for (int i = 0; i < links.size(); i++) {
      yaml = yaml.replace(":" + cluster.ports().get(i) + "'", ":" + links.get(i).port() + "'");
    }
    return yaml.replace(
        "  network:\n",
        "  network:\n    public-address: 127.0.0.1:" + links.get(member).port() + "\n");
  }
}

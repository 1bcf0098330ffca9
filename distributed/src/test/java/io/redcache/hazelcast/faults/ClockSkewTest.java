package io.redcache.hazelcast.faults;

import static io.redcache.hazelcast.testing.Loopback.properties;
import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import io.redcache.hazelcast.testing.Application;
import io.redcache.hazelcast.testing.Jvm;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.remote.internal.format.Envelope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import javax.cache.Cache;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * The cache reads no wall clock but Hazelcast's, so shifting that one shifts the node. Each check
 * is of the start that a node gives to a lifetime, from which every node reckons the age.
 */
@Tag("faults")
class ClockSkewTest {
  private static final long TOLERANCE = Duration.ofSeconds(1).toNanos();

  @RegisterExtension final Nodes nodes = new Nodes();

  private HazelcastInstance member;

  /**
   * The cluster's time less this JVM's monotonic clock lies between these, by every write so far.
   */
  private long lowest = Long.MIN_VALUE;

  private long highest = Long.MAX_VALUE;

  @Test
  void nodesWhoseClocksDifferByThirtySecondsAgreeOnAgesEvenWhenOneLeaves(@TempDir Path folder)
      throws IOException {
    Loopback cluster = Loopback.of(2);
    Path file = Files.writeString(folder.resolve("member.yaml"), cluster.memberYaml(0));
    Jvm ahead = start(properties("redcache.cluster.file", file), 30_000);
    member = cluster.startHere(1);
    nodes.closing(member::shutdown);
    eventually(() -> assertThat(member.getCluster().getMembers()).hasSize(2));
    Jvm behind = start(cluster.client(), -30_000);
    Cache<String, String> here = open(properties("hazelcast.instance.itself", member));
    eventually(() -> assertThat(member.getPartitionService().isClusterSafe()).isTrue());

    assertAgrees(() -> here.put("k", "v"));
    assertAgrees(() -> ahead.ask("put cache k v"));
    assertAgrees(() -> behind.ask("put cache k v"));

    ahead.kill();
    eventually(() -> assertThat(member.getMap("redcache-clock").containsKey(memberId())).isTrue());
    Cache<String, String> newcomer = open(cluster.client());

    assertAgrees(() -> newcomer.put("k", "v"));
    assertAgrees(() -> here.put("k", "v"));
  }

  private void assertAgrees(Runnable write) throws IOException {
    long before = System.nanoTime();
    write.run();
    long after = System.nanoTime();
    Object stored =
        member.getMap("redcache:" + nodes.namespace() + ":cache").get(new byte[] {1, 'k'});
    long start = Envelope.decode((byte[]) stored).start();
    lowest = Math.max(lowest, start - after);
    highest = Math.min(highest, start - before);
    assertThat(lowest - highest).isLessThan(TOLERANCE);
  }

  private String memberId() {
    return member.getCluster().getLocalMember().getUuid().toString();
  }

  private Cache<String, String> open(Properties settings) {
    return nodes.cache(settings, strings().setTimeToLive(Duration.ofHours(1)));
  }

  private Jvm start(Properties settings, long offsetMillis) {
    settings.put("redcache.caches.cache.ttl", "1h");
    Jvm application =
        Application.start(
            nodes.inNamespace(settings), "-Dcom.hazelcast.clock.offset=" + offsetMillis);
    nodes.closing(application).answer();
    return application;
  }
}

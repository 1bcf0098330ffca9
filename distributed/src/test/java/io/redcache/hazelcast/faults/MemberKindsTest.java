package io.redcache.hazelcast.faults;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import io.redcache.RedCache;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Tap;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Members with and without our classes that come and go. */
@Tag("faults")
class MemberKindsTest {
  @RegisterExtension final Nodes nodes = new Nodes();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Map<String, String> entries =
      IntStream.range(0, 200).boxed().collect(Collectors.toMap(n -> "k" + n, n -> "v" + n));

  @Test
  void processorsAreUsedOnlyWhileEveryMemberHasThem() {
    Loopback cluster = Loopback.of(2);
    nodes.closing(cluster.startHere(0)::shutdown);
    HazelcastInstance client = cluster.startClient();
    nodes.closing(client::shutdown);
    Cache<String, String> cache = nodes.cache(Tap.on(client, false, requests::add), strings());
    assertThat(usesProcessors(cache)).isTrue();

    HazelcastInstance stock = cluster.startHereAsStock(1);
    nodes.closing(stock::shutdown);
    eventually(() -> assertThat(usesProcessors(cache)).isFalse());
    cache.putAll(entries);
    assertThat(cache.replace("k1", "v1", "v1")).isTrue();

    stock.shutdown();
    eventually(() -> assertThat(usesProcessors(cache)).isTrue());
    assertThat(cache.getAll(entries.keySet())).isEqualTo(entries);
  }

  @Test
  void backupsRepeatWhatProcessorsDid() {
    Loopback cluster = Loopback.of(2);
    HazelcastInstance survivor = cluster.startHere(0);
    HazelcastInstance doomed = cluster.startHere(1);
    nodes.closing(survivor::shutdown);
    nodes.closing(doomed::shutdown);
    RedCache<String, String> cache =
        nodes.cache(
            Loopback.properties("hazelcast.instance.itself", survivor),
            strings().setTimeToLive(Duration.ofHours(1)));
    IMap<Object, Object> map = survivor.getMap(nodes.mapName("redcache"));

    cache.putAll(entries);
    awaitBackups(entries.size(), survivor, doomed);
    cache.removeAll();
    awaitBackups(0, survivor, doomed);
    cache.getAll(entries.keySet(), keys -> entries);
    cache.removeAll(Set.of("k1", "k2", "k3"));
    IntStream.range(4, 20).forEach(n -> cache.replace("k" + n, "v" + n, "new"));
    awaitBackups(entries.size() - 3, survivor, doomed);
    Map<String, String> before = cache.getAll(entries.keySet());
    doomed.getLifecycleService().terminate();

    eventually(() -> assertThat(cache.getAll(entries.keySet())).isEqualTo(before));
    assertThat(map.keySet())
        .allSatisfy(
            key -> assertThat(map.getEntryView(key).getTtl()).isBetween(3_000_000L, 3_700_000L));
  }

  private void awaitBackups(int expected, HazelcastInstance... members) {
    String name = nodes.mapName("redcache");
    eventually(
        () ->
            assertThat(
                    Arrays.stream(members)
                        .mapToLong(
                            member -> member.getMap(name).getLocalMapStats().getBackupEntryCount())
                        .sum())
                .isEqualTo(expected));
  }

  private boolean usesProcessors(Cache<String, String> cache) {
    requests.clear();
    cache.put("probe", "v");
    return requests.contains("submitToKey");
  }
}

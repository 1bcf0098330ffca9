package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Loopback.properties;
import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.cache.HazelcastCachingProvider;
import com.hazelcast.cache.HazelcastMemberCachingProvider;
import com.hazelcast.config.EvictionPolicy;
import com.hazelcast.config.MapConfig;
import com.hazelcast.core.HazelcastInstance;
import io.redcache.RedCache;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Members that have settings and objects of their own. */
class MembersConfigurationTest {
  private static final int LIMIT = 230;
  private static final Loopback CLUSTER = Loopback.of(1);
  private static final String OWN_SETTINGS =
      """
        split-brain-protection:
          majority: {enabled: false, minimum-cluster-size: 2}
        map:
          default: {split-brain-protection-ref: majority, backup-count: 2}
          'redcache:patterned*': {split-brain-protection-ref: majority}
      """;

  private static HazelcastInstance member;

  @RegisterExtension final Nodes nodes = new Nodes();

  @BeforeAll
  static void startMember() {
    member =
        Loopback.startHere(
            CLUSTER
                    .memberYaml(0)
                    .replace(
                        "properties:", "properties:\n    hazelcast.lock.max.lease.time.seconds: 30")
                + OWN_SETTINGS);
  }

  @AfterAll
  static void stopMember() {
    member.shutdown();
  }

  @ParameterizedTest
  @CsvSource({"true, plain", "false, plain", "true, patterned", "false, patterned"})
  void aSizeLimitAndTheMembersProtectionBothHold(boolean client, String prefix) {
    String namespace = prefix + nodes.namespace();
    RedCache<String, String> cache =
        nodes.cache(node(client, "redcache.namespace", namespace), strings().setMaximumSize(LIMIT));

    overfill(cache);

    MapConfig config = member.getConfig().findMapConfig("redcache:" + namespace + ":cache");
    assertThat(config.getSplitBrainProtectionName()).isEqualTo("majority");
    assertThat(config.getBackupCount()).isEqualTo(prefix.equals("plain") ? 2 : 1);
    assertThat(config.getEvictionConfig().getEvictionPolicy())
        .isEqualTo(prefix.equals("plain") ? EvictionPolicy.LRU : EvictionPolicy.NONE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void writesWorkWhereLocksHaveAShortMaximumLease(boolean client) {
    Cache<String, String> cache = nodes.cache(node(client), strings());

    cache.invoke(
        "k",
        (entry, arguments) -> {
          entry.setValue("v");
          return null;
        });

    assertThat(cache.getAndRemove("k")).isEqualTo("v");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCacheIsDestroyedBesideOneOfHazelcastsOwn(boolean client) {
    Properties itself = HazelcastCachingProvider.propertiesByInstanceItself(member);
    nodes
        .closing(new HazelcastMemberCachingProvider())
        .getCacheManager(URI.create(nodes.namespace()), null, itself)
        .createCache("theirs", new MutableConfiguration<>())
        .put("k", "v");
    CacheManager manager = nodes.manager(node(client));
    manager.createCache(Nodes.CACHE, strings()).put("k", "v");

    manager.destroyCache(Nodes.CACHE);
    manager.destroyCache("never created");

    assertThat(member.getMap(nodes.mapName("redcache")).size()).isZero();
    assertThat(member.getDistributedObjects())
        .noneMatch(object -> object.getName().contains("never"));
  }

  @Test
  @Tag("faults")
  void aClientThatReconnectsByItselfLimitsTheSizeInARestartedCluster(@TempDir Path folder)
      throws IOException {
    Loopback cluster = Loopback.of(1);
    HazelcastInstance first = cluster.startHere(0);
    nodes.closing(first::shutdown);
    String yaml =
        """
        hazelcast-client:
          cluster-name: %s
          network: {cluster-members: ['%s'], auto-detection: {enabled: false}}
          connection-strategy: {connection-retry: {cluster-connect-timeout-millis: 120000}}
        """
            .formatted(cluster.name(), cluster.addresses());
    Path file = Files.writeString(folder.resolve("client.yaml"), yaml);
    RedCache<String, String> cache =
        nodes.cache(
            properties("redcache.cluster.file", file.toString()), strings().setMaximumSize(LIMIT));
    overfill(cache);

    first.shutdown();
    HazelcastInstance second = cluster.startHere(0);
    nodes.closing(second::shutdown);
    eventually(() -> assertThat(cache.get("other")).isNull());

    overfill(cache);
    MapConfig config = second.getConfig().findMapConfig(nodes.mapName("redcache"));
    assertThat(config.getEvictionConfig().getEvictionPolicy()).isEqualTo(EvictionPolicy.LRU);
    cache.getCacheManager().close();
  }

  private static Properties node(boolean client, Object... pairs) {
    Properties settings = client ? CLUSTER.client(pairs) : properties(pairs);
    if (!client) {
      settings.put("hazelcast.instance.itself", member);
    }
    return settings;
  }

  private static void overfill(RedCache<String, String> cache) {
    IntStream.range(0, 2 * LIMIT).forEach(n -> cache.put("k" + n, "v"));
    eventually(
        () -> {
          cache.put("last", "v");
          cache.cleanUp();
          assertThat(cache.estimatedSize()).isBetween(1L, (long) LIMIT);
        });
  }
}

package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Loopback.patient;
import static io.redcache.hazelcast.testing.Loopback.properties;
import static io.redcache.hazelcast.testing.Nodes.strings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import io.redcache.hazelcast.testing.Application;
import io.redcache.hazelcast.testing.Jvm;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.OptionalFeature;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartingTest {
  @RegisterExtension final Nodes nodes = new Nodes();
  @TempDir Path folder;

  private HazelcastInstance shared;

  @BeforeEach
  void startSharedMember() {
    shared = Loopback.sharedMember();
  }

  @Test
  void withNothingGivenAMemberRunsOnLoopbackUntilItsLastManagerCloses() {
    CachingProvider provider = nodes.closing(new DistributedRedCachingProvider());
    CacheManager first = provider.getCacheManager(URI.create("first"), null, patient(properties()));
    CacheManager second =
        provider.getCacheManager(URI.create("second"), null, patient(properties()));
    assertThat(otherMembers()).hasSize(1);
    HazelcastInstance member = otherMembers().iterator().next();
    Config config = member.getConfig();

    assertThat(member.getCluster().getLocalMember().getAddress().getHost()).isEqualTo("127.0.0.1");
    assertThat(config.getProperty("hazelcast.socket.bind.any")).isEqualTo("false");
    assertThat(config.getProperty("hazelcast.phone.home.enabled")).isEqualTo("false");
    assertThat(config.getNetworkConfig().getJoin().isAutoDetectionEnabled()).isFalse();
    assertThat(config.getNetworkConfig().getJoin().getMulticastConfig().isEnabled()).isFalse();

    first.createCache("pages", strings()).put("k", "v");
    first.close();
    assertThat(second.createCache("pages", strings()).get("k")).isNull();
    second.close();
    assertThat(otherMembers()).isEmpty();
  }

  @Test
  void twoApplicationsWithNothingGivenShareNothing() {
    nodes.cache(new Properties(), strings()).put("k", "v");

    assertThat(nodes.cache(new Properties(), strings()).get("k")).isNull();
  }

  @Test
  void anOpenManagerLetsTheJvmExit() throws InterruptedException {
    Properties embedded = patient(properties("redcache.caches.pages.ttl", "1h"));
    Properties client = Loopback.shared().client("redcache.caches.pages.ttl", "1h");
    for (Properties settings : new Properties[] {embedded, nodes.inNamespace(client)}) {
      Jvm application = nodes.closing(Application.start(settings));
      application.answer();
      application.ask("put pages k v");
      assertThat(application.ask("get pages k")).isEqualTo("v");
      application.send("return");
      assertThat(application.exitsByItself()).isTrue();
    }
  }

  @Test
  void theUsersInstanceIsFoundByNameAndNeverShutDown() {
    Cache<String, String> itself = nodes.onMember(strings());
    Cache<String, String> named =
        nodes.cache(properties("hazelcast.instance.name", shared.getName()), strings());
    itself.put("k", "v");
    itself.getCacheManager().close();

    assertThat(named.get("k")).isEqualTo("v");
    named.getCacheManager().close();
    assertThat(shared.getLifecycleService().isRunning()).isTrue();
  }

  @Test
  void aClientThatTheUserHasStoppedIsACacheException() {
    CacheManager owner = nodes.manager(Loopback.shared().client());
    HazelcastInstance client = HazelcastClient.getAllHazelcastClients().iterator().next();
    owner.close();

    assertThatThrownBy(() -> nodes.manager(properties("hazelcast.instance.itself", client)))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("hazelcast.instance.itself", "shut down");
  }

  @Test
  void managersShareAClientThatStopsWithTheLastOfThem() {
    CachingProvider provider = nodes.closing(new DistributedRedCachingProvider());
    provider.getCacheManager(URI.create("first"), null, patient(Loopback.shared().client()));
    provider.getCacheManager(URI.create("second"), null, patient(Loopback.shared().client()));
    assertThat(HazelcastClient.getAllHazelcastClients()).hasSize(1);

    provider.close();
    assertThat(HazelcastClient.getAllHazelcastClients()).isEmpty();
  }

  @Test
  void aMemberFileAsTheUriStartsThatMember() throws IOException {
    Loopback cluster = Loopback.of(1);
    String saved = "\uFEFF# hazelcast-client: no\n" + cluster.memberYaml(0);
    Path file = Files.writeString(folder.resolve("my member.YML"), saved.replace("\n", "\r\n"));
    CacheManager manager = nodes.manager(file.toUri(), patient(properties()));
    manager.createCache(Nodes.CACHE, strings()).put("k", "v");

    assertThat(nodes.cache(cluster.client("redcache.namespace", "default"), strings()).get("k"))
        .isEqualTo("v");
    manager.close();
    assertThat(otherMembers()).isEmpty();
  }

  @Test
  void aClientFileInXmlOrYamlStartsThatClient() throws IOException {
    String xml =
        """
        <?xml version="1.0" encoding="UTF-8"?>
        <!-- <hazelcast> -->
        <hazelcast-client xmlns="http://www.hazelcast.com/schema/client-config">
          <cluster-name>%s</cluster-name>
          <network>
            <cluster-members><address>%s</address></cluster-members>
            <auto-detection enabled="false"/>
          </network>
          <connection-strategy><connection-retry>
            <cluster-connect-timeout-millis>90000</cluster-connect-timeout-millis>
          </connection-retry></connection-strategy>
        </hazelcast-client>
        """;
    String yaml =
        """
        hazelcast-client:
          cluster-name: %s
          network: {cluster-members: ['%s'], auto-detection: {enabled: false}}
          connection-strategy: {connection-retry: {cluster-connect-timeout-millis: 90000}}
        """;
    nodes.onMember(strings()).put("k", "v");

    assertThat(clientFrom("client.xml", xml).get("k")).isEqualTo("v");
    assertThat(clientFrom("client.yaml", yaml).get("k")).isEqualTo("v");
  }

  @Test
  void anUnreachableClusterFailsAndNamesItsAddresses() {
    Loopback nobody = Loopback.of(2);

    assertThatThrownBy(() -> nodes.manager(nobody.client("redcache.cluster.timeout", "1s")))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll(nobody.name(), nobody.addresses());
    Waits.eventually(() -> assertThat(HazelcastClient.getAllHazelcastClients()).isEmpty());
  }

  @Test
  @Tag("faults")
  void anUnreachableClusterFailsInTime() {
    Properties nobody = Loopback.of(2).client("redcache.cluster.timeout", "1s");
    long began = System.nanoTime();

    assertThatThrownBy(() -> nodes.manager(nobody)).isInstanceOf(CacheException.class);

    assertThat(Waits.since(began)).isLessThan(Duration.ofSeconds(12));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redcache.cluster.name        | shop                  | set redcache.cluster.addresses
          redcache.cluster.addresses   | 127.0.0.1:1           | set redcache.cluster.name
          redcache.cluster.addresses   | tcp://127.0.0.1:1     | expected addresses such as
          redcache.cluster.addresses   | 127.0.0.1:70000       | expected addresses such as
          redcache.cluster.timeout     | 10                    | expected a duration with a unit
          redcache.cluster.timeout     | 10ms                  | from 1s to 1h
          redcache.cluster.backups     | 7                     | from 0 to 6
          redcache.cluster.file        | hazelcast.json        | ends in .xml, .yaml or .yml
          redcache.cluster.file        | classpath:missing.xml | missing.xml: cannot read
          redcache.namespace           | ' '                   | expected a value
          redcache.near-cache.max-age  | soon                  | expected a duration
          redcache.near-cache.max-size | 0                     | expected a whole number
          redcache.codec.values        | java.lang.String      | implements io.redcache.remote.Codec
          redcache.codec.filter        | java.base/*, !*       | semicolons
          hazelcast.instance.name      | nobody                | member or client that is running
          hazelcast.instance.itself    | text                  | expected a HazelcastInstance
          """)
  void aBadSettingSaysWhatIsAcceptedAndStartsNothing(String key, String value, String advice) {
    assertThatThrownBy(() -> nodes.manager(properties(key, value)))
        .isInstanceOf(CacheException.class)
        .hasMessageContaining(advice);
    assertThat(otherMembers()).isEmpty();
  }

  @Test
  void twoWaysToStartAreRefusedByName() {
    Properties both = Loopback.shared().client("hazelcast.instance.itself", shared);

    assertThatThrownBy(() -> nodes.manager(both))
        .hasMessageContainingAll("hazelcast.instance.itself", "redcache.cluster.addresses");
  }

  @Test
  void theProviderIsFoundByNameAndRefusesToStoreByReference() {
    CachingProvider provider =
        Caching.getCachingProvider("io.redcache.hazelcast.DistributedRedCachingProvider");

    assertThat(provider.isSupported(OptionalFeature.STORE_BY_REFERENCE)).isFalse();
    assertThatThrownBy(() -> nodes.onMember(strings().setStoreByValue(false)))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("setStoreByValue(false)");
  }

  private Cache<String, String> clientFrom(String fileName, String template) throws IOException {
    Loopback cluster = Loopback.shared();
    String text = "\uFEFF" + template.formatted(cluster.name(), cluster.addresses());
    Path file = Files.writeString(folder.resolve(fileName), text);
    return nodes.cache(properties("redcache.cluster.file", file.toString()), strings());
  }

  private Set<HazelcastInstance> otherMembers() {
    Set<HazelcastInstance> members = new HashSet<>(Hazelcast.getAllHazelcastInstances());
    members.remove(shared);
    return members;
  }
}

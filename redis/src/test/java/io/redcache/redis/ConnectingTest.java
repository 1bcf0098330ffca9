package io.redcache.redis;

import static io.redcache.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.redcache.EntrySettings;
import io.redcache.RedCache;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.testing.Certificate;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.Proxy;
import io.redcache.redis.testing.RedisCluster;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logging in, and errors that name their cause. */
@NeedsRedis
class ConnectingTest {
  private static final String PASSWORD = "hunter2";
  private static final int LOGINS = Integer.getInteger("redis.logins", 3);

  @RegisterExtension final Nodes nodes = new Nodes();

  @Test
  void theManualsExampleRuns() {
    Properties settings = new Properties();
    settings.setProperty("redcache.redis.uri", "redis://127.0.0.1:6379");
    settings.putAll(
        Nodes.settings(RedisProcess.shared().uri(), "redcache.namespace", nodes.namespace));
    CacheManager manager =
        Caching.getCachingProvider("io.redcache.redis.RedisRedCachingProvider")
            .getCacheManager(null, null, settings);

    assertWorks(Nodes.cache(nodes.closing(manager), Nodes.CACHE));
  }

  @Test
  void aPasswordLogsInAndReachesNoJmxName() {
    RedisProcess server = nodes.closing(RedisProcess.start("requirepass " + PASSWORD));
    RedCache<String, String> cache = nodes.cache("redis://:" + PASSWORD + "@" + server.address());
    cache.getCacheManager().enableManagement(Nodes.CACHE, true);

    assertWorks(cache);
    assertWorks(nodes.cache(server.uri(), "redcache.redis.password", PASSWORD));
    assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(null, null).toString())
        .contains(Nodes.CACHE)
        .doesNotContain(PASSWORD);
  }

  @ParameterizedTest
  @CsvSource({"'', NOAUTH", ":hunter2@, WRONGPASS", "nobody:hunter2@, WRONGPASS"})
  void aRefusedLoginIsNeverTakenForAnOutage(String login, String code) {
    RedisProcess server = nodes.closing(RedisProcess.start("requirepass other"));

    for (int i = 0; i < LOGINS; i++) {
      assertRefused(
          () ->
              nodes.manager(
                  "redis://" + login + server.address(), "redcache.defaults.on-outage", "load"),
          "refused the login",
          code,
          server.address());
    }
  }

  @Test
  void aServerThatEchoesTheLoginLeaksNoPassword() {
    RedisProcess server = nodes.closing(RedisProcess.start("rename-command HELLO \"\""));

    assertRefused(() -> nodes.manager("redis://:" + PASSWORD + "@" + server.address()), "login");
  }

  @Test
  void aServerIsNotAManagersUri() {
    URI uri = URI.create("redis://:" + PASSWORD + "@" + RedisProcess.shared().address());

    assertRefused(
        () -> new RedisRedCachingProvider().getCacheManager(uri, null), "redcache.redis.uri");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theManualsPermissionsAreEnough(boolean inCluster) {
    List<RedisProcess> servers =
        inCluster ? RedisCluster.shared().nodes() : List.of(RedisProcess.shared());
    servers.forEach(server -> addUser(server, ""));
    RedCache<String, String> near = nodes.nearCached(asUser(servers.get(0)));
    RedCache<String, String> other = nodes.cache(asUser(servers.get(0)));
    Queue<String> heard = Nodes.listenTo(near);
    other.put("tagged", "v", EntrySettings.defaults().withTags("red"));
    eventually(() -> assertThat(heard).contains("CREATED tagged=v"));
    other.removeTagged("red");
    assertThat(other.getAll(Set.of("tagged", "absent"))).isEmpty();
    other.removeAll();
    near.put("a", "old");
    near.get("a");

    assertWorks(other);
    eventually(() -> assertThat(near.get("a")).isNull());
    other.getCacheManager().destroyCache(Nodes.CACHE);
    for (RedisProcess server : servers) {
      assertThat(server.call("ACL", "LOG").toString()).doesNotContain(nodes.namespace);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-@scripting", "-time", "-set", "-@pubsub", "resetkeys", "resetchannels"})
  void aMissingPermissionIsNamedAndNothingIsWritten(String missing) {
    RedisProcess server = RedisProcess.shared();
    addUser(server, missing);
    RedCache<String, String> near = nodes.nearCached(server.uri());

    assertRefused(
        () -> nodes.cache(asUser(server)).put(PASSWORD, "value"),
        "denies a permission",
        Client.ACL_RULES);
    assertThat(near.get(PASSWORD)).isNull();
  }

  @Test
  void fullMemoryIsNamedAndLeavesReadsAndRemovals() {
    RedisProcess server = nodes.closing(RedisProcess.start());
    RedCache<String, String> cache = nodes.cache(server.uri());
    cache.putAll(Map.of("a", "1", "b", "2"));
    server.call("CONFIG", "SET", "maxmemory", 1);

    assertRefused(() -> cache.put("c", "3"), "out of memory", "maxmemory-policy");
    assertThat(cache.get("a")).isEqualTo("1");
    assertThat(cache.remove("a")).isTrue();
    cache.clear();
    assertThat(cache.get("b")).isNull();
  }

  @Test
  void tlsVerifiesTheServerAndMayShowACertificate(@TempDir Path folder) throws Exception {
    Certificate certificate = Certificate.createIn(folder);
    RedisProcess server = nodes.closing(certificate.startServer(true));
    String uri = "rediss://127.0.0.1:" + server.sparePort();
    String file = certificate.file().toString();

    assertWorks(
        nodes.cache(
            uri,
            "redcache.redis.ca-file",
            file,
            "redcache.redis.cert-file",
            file,
            "redcache.redis.key-file",
            certificate.keyFile().toString()));
    for (int i = 0; i < LOGINS; i++) {
      assertRefused(() -> nodes.manager(uri), "TLS", "redcache.redis.ca-file");
    }
  }

  @Test
  void aServerThatHangsUpIsNamed() throws IOException {
    Proxy proxy = nodes.closing(new Proxy(RedisProcess.shared()));
    proxy.bar("HELLO");

    assertThatThrownBy(() -> nodes.manager(proxy.uri()))
        .isInstanceOf(StoreUnreachableException.class)
        .hasMessageContaining(proxy.uri().replace("redis://", ""));
  }

  @Test
  void sentinelsMayHaveAPasswordOfTheirOwn() {
    RedisProcess sentinel =
        nodes.closing(RedisProcess.sentinelOf(RedisProcess.shared(), "requirepass " + PASSWORD));
    String uri = "redis-sentinel://" + sentinel.address();

    assertWorks(nodes.cache(uri + "#main", "redcache.redis.sentinel-password", PASSWORD));
    assertRefused(() -> nodes.manager(uri + "#main"), "redcache.redis.sentinel-password");
    assertRefused(
        () -> nodes.manager(uri + "#other", "redcache.redis.sentinel-password", PASSWORD),
        "knows no master");
    assertRefused(
        () -> nodes.manager(sentinel.uri(), "redcache.redis.password", PASSWORD), "is a Sentinel");
  }

  @Test
  void aReplicaIsNoMaster() {
    RedisProcess replica = nodes.closing(RedisProcess.start());
    RedisProcess master = nodes.closing(RedisProcess.start());
    replica.call("REPLICAOF", RedisProcess.HOST, master.port());

    assertThatThrownBy(() -> nodes.manager(replica.uri())).hasMessageContaining("is a replica");
    assertWorks(nodes.cache(replica.uri() + "," + master.address()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"max-size", "max-bytes"})
  void aLimitOfSizeIsLeftToTheServer(String limit) {
    assertThatThrownBy(
            () -> nodes.cache(RedisProcess.shared().uri(), "redcache.defaults." + limit, "1000"))
        .hasMessageContainingAll(Nodes.CACHE, limit, "maxmemory");
  }

  @Test
  void hazelcastsSettingsAreNotIgnored() {
    assertRefused(
        () -> nodes.manager(RedisProcess.shared().uri(), "redcache.cluster.backups", "2"),
        "redcache.cluster.backups");
  }

  private void addUser(RedisProcess server, String moreRules) {
    String command =
        "ACL SETUSER %s on >%s %s %s"
            .formatted(nodes.namespace, PASSWORD, Client.ACL_RULES, moreRules);
    server.call((Object[]) command.split(" "));
  }

  private String asUser(RedisProcess server) {
    return "redis://" + nodes.namespace + ":" + PASSWORD + "@" + server.address();
  }

  private static void assertWorks(RedCache<String, String> cache) {
    cache.put("a", "1");
    assertThat(cache.getAndPut("a", "2")).isEqualTo("1");
    cache.invoke("a", Nodes.INCREMENT);
    assertThat(cache.get("b", key -> "loaded")).isEqualTo("loaded");
    assertThat(cache).map(Cache.Entry::getValue).containsExactlyInAnyOrder("3", "loaded");
    cache.cleanUp();
    cache.clear();
    assertThat(cache.estimatedSize()).isZero();
  }

  private static void assertRefused(Runnable call, String... words) {
    Throwable refusal = catchThrowable(call::run);
    assertThat(refusal).isExactlyInstanceOf(CacheException.class).hasMessageContainingAll(words);
    StringWriter trace = new StringWriter();
    refusal.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain(PASSWORD);
  }
}

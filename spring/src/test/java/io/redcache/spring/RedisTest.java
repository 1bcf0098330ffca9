package io.redcache.spring;

import static io.redcache.spring.Applications.start;
import static io.redcache.spring.Applications.starterWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.redcache.CacheInspection;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import io.redcache.redis.RedisRedCachingProvider;
import io.redcache.redis.testing.Certificate;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.RedisCluster;
import io.redcache.redis.testing.RedisProcess;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** How an application chooses Redis. The Lettuce version is the one that Boot manages. */
@NeedsRedis
class RedisTest {
  private static final String PASSWORD = "s3cret p@ss/w%rd";
  private static final String SHOWS_THE_PASSWORD = "s3cret";
  private static final String PATIENT = "--redcache.redis.timeout=1m";
  private static final String USE_SPRING_DATA = "--redcache.redis.use-spring-data=true";

  private static RedisProcess guarded;

  record Product(String name, LocalDate since, List<Price> prices) {}

  record Price(BigDecimal amount) {}

  @Configuration(proxyBeanMethods = false)
  @AutoConfigurationPackage
  static class InThisPackage {}

  static class Catalog {
    @Cacheable(cacheNames = "json", key = "#p0")
    public Object find(UUID id, Supplier<Object> query) {
      return query.get();
    }
  }

  @BeforeAll
  static void startServer() {
    guarded = RedisProcess.start("user shop on \">" + PASSWORD + "\" ~* &* +@all");
  }

  @AfterAll
  static void stopServer() {
    guarded.close();
  }

  @Test
  void aUriSelectsTheStore() {
    try (var context = start(PATIENT, "--redcache.redis.uri=" + RedisProcess.shared().uri())) {
      assertSharesEntriesWith(context, RedisProcess.shared().uri());
    }
  }

  @Test
  void jsonHoldsTheApplicationsClassesAndNoOthersUntilTheyAreNamed() {
    Product tea =
        new Product("tea", LocalDate.of(2020, 2, 29), List.of(new Price(new BigDecimal("4.50"))));
    Object foreign = new CacheInspection.Setting("from", "another package");
    String[] json = {
      PATIENT, "--redcache.redis.uri=" + RedisProcess.shared().uri(), "--redcache.codec.values=json"
    };

    try (var context = starterWith(InThisPackage.class, Catalog.class).run(json)) {
      Catalog catalog = context.getBean(Catalog.class);
      for (Object result : Arrays.asList(tea, List.of(tea), Map.of("tea", tea), null)) {
        UUID id = UUID.randomUUID();
        catalog.find(id, () -> result);
        assertThat(catalog.find(id, () -> "a second query")).isEqualTo(result);
      }
      assertThatThrownBy(() -> catalog.find(UUID.randomUUID(), () -> foreign))
          .hasMessageContaining("redcache.codec.json.packages");
    }
    try (var context =
        starterWith(InThisPackage.class)
            .properties("redcache.codec.json.packages=io.redcache")
            .run(json)) {
      Cache cache = context.getBean(CacheManager.class).getCache("json");
      cache.put("foreign", foreign);
      assertThat(cache.get("foreign", Object.class)).isEqualTo(foreign);
    }
  }

  @Test
  void springDatasServerDatabaseAndLoginAreCopied() {
    try (var context =
        withSpringData(
            USE_SPRING_DATA,
            "--spring.data.redis.host=127.0.0.1",
            "--spring.data.redis.port=" + guarded.port(),
            "--spring.data.redis.database=3",
            "--spring.data.redis.username=shop",
            "--spring.data.redis.password=" + PASSWORD)) {
      assertSharesEntriesWith(context, guarded.uri() + "/3");
      assertThat(guarded.call("CLIENT", "LIST").toString()).contains("user=shop");
    }
  }

  @Test
  void springDatasSentinelsAreCopiedWithTheirOwnLogin() {
    try (RedisProcess sentinel =
            RedisProcess.sentinelOf(guarded, "user watcher on >looking &* +@all");
        var context =
            withSpringData(
                USE_SPRING_DATA,
                "--spring.data.redis.database=4",
                "--spring.data.redis.sentinel.master=main",
                "--spring.data.redis.sentinel.nodes=" + sentinel.address(),
                "--spring.data.redis.sentinel.username=watcher",
                "--spring.data.redis.sentinel.password=looking")) {
      assertSharesEntriesWith(context, guarded.uri() + "/4");
      assertThat(context.getBean(javax.cache.CacheManager.class).getProperties())
          .containsEntry("redcache.redis.sentinel-username", "watcher");
    }
  }

  @Test
  void springDatasClusterIsCopied() {
    RedisCluster cluster = RedisCluster.shared();
    List<String> nodes = cluster.nodes().stream().map(RedisProcess::address).toList();

    try (var context =
        withSpringData(
            USE_SPRING_DATA, "--spring.data.redis.cluster.nodes=" + String.join(",", nodes))) {
      assertSharesEntriesWith(context, cluster.uri());
    }
  }

  @Test
  void springDatasSslBundleIsCopied(@TempDir Path folder) throws Exception {
    Certificate certificate = Certificate.createIn(folder);
    String bundle = "--spring.ssl.bundle.pem.cache.";

    try (RedisProcess server = certificate.startServer(true);
        var context =
            withSpringData(
                USE_SPRING_DATA,
                "--spring.data.redis.url=rediss://127.0.0.1:" + server.sparePort(),
                "--spring.data.redis.ssl.bundle=cache",
                bundle + "truststore.certificate=" + certificate.file().toUri(),
                bundle + "keystore.certificate=" + certificate.file().toUri(),
                bundle + "keystore.private-key=" + certificate.keyFile().toUri())) {
      assertSharesEntriesWith(context, server.uri());
    }
  }

  @Test
  void redisThatIsThereForOtherPurposesLeavesTheCacheLocal() {
    try (var context = withSpringData("--spring.data.redis.url=" + guarded.uri())) {
      assertThat(context.getBeansOfType(LettuceConnectionFactory.class)).hasSize(1);
      assertThat(context.getBean(javax.cache.CacheManager.class).getCachingProvider())
          .isInstanceOf(RedCachingProvider.class);
    }
  }

  @Test
  void aConnectionThatCannotBeCopiedIsRefused() {
    var replicas =
        new LettuceConnectionFactory(
            new RedisStaticMasterReplicaConfiguration(RedisProcess.HOST, guarded.port()));
    // Were this refusal ever lost, the factory's fallback would still be our own server.
    replicas.getStandaloneConfiguration().setHostName(RedisProcess.HOST);
    replicas.getStandaloneConfiguration().setPort(guarded.port());

    assertThatThrownBy(
            () ->
                starterWith()
                    .initializers(
                        beans -> beans.getBeanFactory().registerSingleton("replicas", replicas))
                    .run(USE_SPRING_DATA))
        .rootCause()
        .hasMessageContainingAll("use-spring-data", "one server", "set redcache.redis.uri");
  }

  @Test
  void whatIsMissingOrNamedTwiceIsSaidAtStartUp() {
    String uri = "--redcache.redis.uri=" + guarded.uri();

    assertThatThrownBy(() -> start(USE_SPRING_DATA))
        .hasMessageContaining("LettuceConnectionFactory");
    assertThatThrownBy(() -> start(USE_SPRING_DATA, uri)).hasMessageContaining("keep only one");
    assertThatThrownBy(() -> start(uri, "--redcache.cluster.name=shop"))
        .hasMessageContainingAll("for Hazelcast", "for Redis");
    assertThatThrownBy(() -> Applications.without("io.redcache.redis.").run(USE_SPRING_DATA))
        .hasMessageContaining("add the dependency io.redcache:redcache-redis");
  }

  @Test
  void aPasswordReachesNoLogMeterOrEndpoint() {
    Log log = new Log();
    try (log;
        var context =
            starterWith()
                .initializers(log)
                .run(
                    PATIENT,
                    "--redcache.redis.uri=redis://shop:s3cret%20p%40ss%2Fw%25rd@"
                        + guarded.address())) {
      context.getBean(CacheManager.class).getCache("a").put(1, 1);
      SimpleMeterRegistry registry = new SimpleMeterRegistry();
      context.getBean(MeterPublisher.class).bindTo(registry);

      assertThat(
              List.of(
                  log.lines(),
                  registry.getMetersAsString(),
                  context.getBean(RedCacheEndpoint.class).caches(),
                  Applications.ask(context, "redcacheHealthIndicator", "health()"),
                  ManagementFactory.getPlatformMBeanServer().queryNames(null, null)))
          .allSatisfy(
              shown ->
                  assertThat(shown.toString())
                      .containsAnyOf("redis", "cache.puts")
                      .doesNotContain(SHOWS_THE_PASSWORD));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uri=redis://shop:s3cret@%s",
        "uri=redis://shop:s3cret@%s?x",
        "uri=redis://shop:s3cret${unset}@%s",
        "url=redis://shop:s3cret${unset}@%s"
      })
  void aPasswordReachesNoError(String setting) {
    Throwable failure =
        catchThrowable(
            () -> start(PATIENT, "--redcache.redis." + setting.formatted(guarded.address())));

    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString())
        .contains("javax.cache.CacheException")
        .doesNotContain(SHOWS_THE_PASSWORD);
  }

  private static ConfigurableApplicationContext withSpringData(String... arguments) {
    boolean boot3 = SpringBootVersion.getVersion().startsWith("3.");
    Class<?> redis =
        Applications.bootType(
            "data.redis", boot3 ? "RedisAutoConfiguration" : "DataRedisAutoConfiguration");
    return starterWith(SslAutoConfiguration.class, redis)
        .properties(PATIENT.substring(2))
        .run(arguments);
  }

  /** Writes through Spring, and reads with a manager that knows nothing of it. */
  private static void assertSharesEntriesWith(ApplicationContext context, String uri) {
    String key = UUID.randomUUID().toString();
    context.getBean(CacheManager.class).getCache("products").put(key, "tea");

    Properties settings = new Properties();
    settings.putAll(Map.of("redcache.redis.uri", uri, "redcache.redis.timeout", "1m"));
    try (var other = new RedisRedCachingProvider().getCacheManager(null, null, settings)) {
      assertThat(other.createCache("products", new RedCacheConfiguration<>()).get(key))
          .isEqualTo("tea");
    }
  }
}

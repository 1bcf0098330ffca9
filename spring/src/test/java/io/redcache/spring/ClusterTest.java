package io.redcache.spring;

import static io.redcache.spring.Applications.start;
import static io.redcache.spring.Applications.starterWith;
import static io.redcache.spring.Backend.answering;
import static io.redcache.spring.TestClock.nanos;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.spring.Products.Sku;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Two applications on one cluster: the first has a member as a bean, and the second has settings.
 * The Hazelcast version is the one that Boot manages, as in a user's build.
 */
class ClusterTest {
  private static final String PATIENT = "redcache.cluster.timeout=1m";

  private static ConfigurableApplicationContext first;
  private static ConfigurableApplicationContext second;

  static class Catalog {
    private static final String KEY = "new org.springframework.cache.interceptor.SimpleKey(#p0, 1)";

    @Cacheable(cacheNames = "products", key = KEY)
    public String plain(UUID id, Supplier<String> query) {
      return query.get();
    }

    @Cacheable(cacheNames = "products", key = KEY, sync = true)
    public String sync(UUID id, Supplier<String> query) {
      return query.get();
    }

    @Cacheable(cacheNames = "products", key = KEY)
    public CompletableFuture<String> future(UUID id, Supplier<String> query) {
      return CompletableFuture.supplyAsync(query);
    }

    @Cacheable(cacheNames = "products", key = KEY, sync = true)
    public CompletableFuture<String> syncFuture(UUID id, Supplier<String> query) {
      return CompletableFuture.supplyAsync(query);
    }

    @CacheEvict(cacheNames = "products", allEntries = true)
    public void evictAll() {}
  }

  enum Style {
    PLAIN,
    SYNC,
    FUTURE,
    SYNC_FUTURE;

    String read(ApplicationContext node, UUID id, Supplier<String> query) {
      Catalog catalog = node.getBean(Catalog.class);
      return switch (this) {
        case PLAIN -> catalog.plain(id, query);
        case SYNC -> catalog.sync(id, query);
        case FUTURE -> catalog.future(id, query).join();
        case SYNC_FUTURE -> catalog.syncFuture(id, query).join();
      };
    }
  }

  @BeforeAll
  static void startBoth() {
    String ttl = "--redcache.caches.products.ttl=100s";
    Class<?>[] beans = {
      Catalog.class, TestClock.class, Products.class, SharedApplication.Beans.class
    };
    first = withMember(starterWith(beans)).run(ttl);
    second =
        starterWith(beans)
            .run(
                ttl,
                "--redcache.cluster.name=" + Loopback.shared().name(),
                "--redcache.cluster.addresses=" + Loopback.shared().addresses(),
                "--" + PATIENT);
  }

  @AfterAll
  static void stopBoth() {
    first.close();
    second.close();
  }

  @ParameterizedTest
  @EnumSource
  void oneApplicationRefreshesWhileTheOtherReads(Style style) {
    UUID id = UUID.randomUUID();
    style.read(second, id, () -> "old");
    nanos.addAndGet(SECONDS.toNanos(90));

    String refreshed =
        style.read(first, id, () -> "after " + style.read(second, id, () -> "a second query"));

    assertThat(refreshed).isEqualTo("after old");
    nanos.addAndGet(SECONDS.toNanos(70));
    assertThat(style.read(second, id, () -> "a second query")).isEqualTo("after old");
  }

  @ParameterizedTest
  @EnumSource
  void anEvictionByTagReachesTheOtherApplication(Products.Style style) {
    Products reader = second.getBean(Products.class);
    Sku id = Sku.in("tagged");
    Sku otherTenants = Sku.in("tagged");
    style.read(reader, id, answering("old"));
    style.read(reader, otherTenants, answering("kept"));
    assertThat(style.read(reader, id, answering("new"))).isEqualTo("old");

    first.getBean(Products.class).evictTenant(id);

    Backend.await("the eviction", () -> style.read(reader, id, answering("new")).equals("new"));
    assertThat(style.read(reader, otherTenants, answering("new"))).isEqualTo("kept");
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_ALL, names = ".*(FUTURE|MONO|FLUX)")
  void aMethodWhoseResultComesLaterStartsOnItsCallersThread(Products.Style style) {
    Backend backend = answering("value");

    style.read(second.getBean(Products.class), Sku.in("products"), backend);

    assertThat(backend.lastCaller()).isSameAs(Thread.currentThread());
  }

  @Test
  void aNullResultAndAnEvictionReachTheOtherApplication() {
    UUID id = UUID.randomUUID();
    Style.SYNC.read(first, id, () -> null);
    assertThat(Style.SYNC.read(second, id, () -> "found")).isNull();

    first.getBean(Catalog.class).evictAll();

    assertThat(Style.SYNC.read(second, id, () -> "found")).isEqualTo("found");
  }

  @Test
  void anApplicationStartsAndAnswersWhileItsClusterIsSilent() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        var context =
            starterWith(Catalog.class)
                .run(
                    "--redcache.defaults.on-outage=load",
                    "--redcache.cluster.name=silent",
                    "--redcache.cluster.addresses=127.0.0.1:" + silent.getLocalPort(),
                    "--redcache.cluster.timeout=1s")) {
      for (Style style : Style.values()) {
        assertThat(style.read(context, UUID.randomUUID(), () -> "tea")).isEqualTo("tea");
      }
      assertThat(Applications.ask(context, "redcacheHealthIndicator", "health().status.code"))
          .isEqualTo("DEGRADED");
    }
  }

  @Test
  void theDependencyAloneLeavesTheCacheLocal() {
    try (var context = start()) {
      assertThat(provider(context)).isInstanceOf(RedCachingProvider.class);
    }
  }

  @Test
  void namingTheLocalProviderBeatsAHazelcastBean() {
    try (var context =
        withMember(starterWith())
            .run("--spring.cache.jcache.provider=io.redcache.RedCachingProvider")) {
      assertThat(provider(context)).isInstanceOf(RedCachingProvider.class);
    }
  }

  @Test
  void aHazelcastFileChoosesTheCluster(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("member.yaml"), Loopback.of(1).memberYaml(0));

    try (var context =
        starterWith().properties(PATIENT).run("--spring.cache.jcache.config=" + file.toUri())) {
      assertThat(provider(context)).isInstanceOf(DistributedRedCachingProvider.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"spring.cache.jcache.config", "redcache.cluster.file"})
  void aFileThatBootFindsTooStartsOneMember(String key, @TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("member.yaml"), Loopback.of(1).memberYaml(0));
    int members = Hazelcast.getAllHazelcastInstances().size();

    try (var context =
        starterWith(Applications.bootType("hazelcast", "HazelcastAutoConfiguration"))
            .properties(PATIENT)
            .run("--spring.hazelcast.config=" + file.toUri(), "--" + key + "=file:" + file)) {
      context.getBean(CacheManager.class).createCache("a", new RedCacheConfiguration<>()).put(1, 1);

      assertThat(context.getBean(HazelcastInstance.class).getDistributedObjects()).isNotEmpty();
      assertThat(Hazelcast.getAllHazelcastInstances()).hasSize(members + 1);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--redcache.cluster.name=shop",
        "--spring.cache.jcache.provider=io.redcache.hazelcast.DistributedRedCachingProvider"
      })
  void aClusterWithoutItsDependencyFailsAtStartUp(String argument) {
    assertThatThrownBy(() -> Applications.without(".hazelcast.").run(argument))
        .rootCause()
        .hasMessageContaining("add the dependency io.redcache:redcache-hazelcast");
  }

  @Test
  void theStarterNeedsNoHazelcast() {
    try (var context = Applications.without(".hazelcast.").run()) {
      assertThat(provider(context)).isInstanceOf(RedCachingProvider.class);
    }
  }

  private static SpringApplicationBuilder withMember(SpringApplicationBuilder application) {
    HazelcastInstance member = Loopback.sharedMember();
    return application
        .properties(PATIENT)
        .initializers(beans -> beans.getBeanFactory().registerSingleton("hazelcast", member));
  }

  private static CachingProvider provider(ApplicationContext context) {
    return context.getBean(CacheManager.class).getCachingProvider();
  }
}

package io.redcache.spring;

import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCacheStatistics;
import io.redcache.RefreshMode;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import javax.cache.Cache;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.cache.jcache.internal.JCacheRegionFactory;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.jmx.ExposableJmxEndpoint;
import org.springframework.boot.actuate.endpoint.jmx.JmxEndpointsSupplier;
import org.springframework.boot.actuate.endpoint.jmx.JmxOperation;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.stereotype.Service;
import org.springframework.util.ReflectionUtils;

/** The starter among all of Boot's auto-configurations, with Actuator and Hibernate. */
class WholeApplicationTest {
  private static final AtomicLong nanos = new AtomicLong();
  private static ConfigurableApplicationContext context;

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  static class Shop {
    @Bean
    RedCacheConfiguration<Object, Object> cacheTemplate() {
      return new RedCacheConfiguration<>().setTimeSource(nanos::get);
    }
  }

  @Entity(name = "Country")
  @org.hibernate.annotations.Cache(
      usage = CacheConcurrencyStrategy.READ_WRITE,
      region = "countries")
  static class Country {
    @Id String code = "NZ";
  }

  @Entity(name = "Photo")
  @SuppressWarnings("JavaUtilDate") // It is mutable, which is the point.
  static class Photo {
    @Id long id = 1;
    byte[] pixels = {1};
    String[] labels = {"old"};
    Date taken = new Date(1_000);
  }

  record Product(long id) {}

  static class Products {
    Product find(long id) {
      return new Product(id);
    }
  }

  @Service
  static class Catalog {
    private final Products database = new Products();

    @Cacheable(cacheNames = "products", sync = true)
    public Product product(long id) {
      return database.find(id);
    }

    @Cacheable("a*b, \"größen\"")
    public Product inACacheCreatedLate(long id) {
      return database.find(id);
    }
  }

  @BeforeAll
  static void start() {
    context =
        Applications.application(Shop.class, Catalog.class)
            .run(
                "--spring.config.name=shop,hibernate",
                "--management.health.redis.enabled=false",
                "--spring.jmx.enabled=true",
                "--management.endpoints.jmx.exposure.include=redcache",
                "--management.endpoints.web.exposure.include=metrics,health,redcache");
  }

  @AfterAll
  static void stop() {
    context.close();
  }

  @Test
  void actuatorShowsTheStandardMetersAndOurs() {
    Catalog catalog = context.getBean(Catalog.class);

    Product first = catalog.product(1);
    assertThat(catalog.product(1)).isSameAs(first);
    nanos.addAndGet(SECONDS.toNanos(31));
    assertThat(catalog.product(1)).isNotSameAs(first);

    assertThat(actuator("cache.gets", "cache:products", "result:hit")).isEqualTo(1);
    assertThat(actuator("cache.gets", "cache:products", "result:miss")).isEqualTo(2);
    assertThat(actuator("cache.size", "cache:products")).isEqualTo(1);
    assertThat(actuator("redcache.loads", "cache:products")).isEqualTo(2);
  }

  @Test
  void aCacheCreatedByItsFirstCallGetsMetersUnderItsOwnName() {
    context.getBean(Catalog.class).inACacheCreatedLate(1);

    assertThat(
            registry().get("cache.puts").tag("cache", "a*b, \"größen\"").functionCounter().count())
        .isOne();
  }

  @Test
  void everyStatisticHasExactlyOneMeter() {
    List<Meter> meters =
        registry().getMeters().stream()
            .filter(meter -> "tokens".equals(meter.getId().getTag("cache")))
            .toList();

    // The load count and time share a timer, and the size is not a statistic.
    assertThat(meters).hasSize(RedCacheStatistics.class.getMethods().length);
    assertThat(meters)
        .map(meter -> meter.getId().getName())
        .filteredOn(name -> name.startsWith("redcache."))
        .allSatisfy(
            name ->
                assertThat(ReflectionUtils.getDeclaredMethods(RedCacheStatistics.class))
                    .anyMatch(
                        getter ->
                            getter
                                .getName()
                                .equalsIgnoreCase(
                                    name.replace("redcache", "get").replace(".", ""))));
  }

  @Test
  void hibernateUsesTheSameManagerSettingsAndMeters() {
    SessionFactory sessions =
        context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);

    sessions.inTransaction(session -> session.persist(new Country()));

    assertThat(Applications.configuration(context, "countries").getTimeToLive())
        .contains(ofMinutes(60));
    assertThat(actuator("cache.puts", "cache:countries")).isEqualTo(1);
    assertThat(actuator("cache.puts", "cache:default-update-timestamps-region")).isPositive();
    assertThat(
            Applications.configuration(context, "default-update-timestamps-region").getTimeToLive())
        .isEmpty();
  }

  @Test
  @SuppressWarnings("JavaUtilDate")
  void anEditThatIsRolledBackNeverReachesACachedQuery() {
    SessionFactory sessions =
        context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
    sessions.inTransaction(session -> session.persist(new Photo()));
    sessions.getCache().evictQueryRegions();
    Applications.awaitLaterTimestamp();

    // The first round edits what was just cached, and later ones what came from the cache.
    for (int round = 0; round < 3; round++) {
      try (Session session = sessions.openSession()) {
        session.beginTransaction();
        Photo photo =
            session
                .createQuery("from Photo", Photo.class)
                .setCacheable(true)
                .setCacheRegion("photos")
                .getSingleResult();
        assertThat(photo.pixels).containsExactly(1);
        assertThat(photo.labels).containsExactly("old");
        assertThat(photo.taken).hasTime(1_000);
        photo.pixels[0] = 2;
        photo.labels[0] = "edited";
        photo.taken.setTime(2_000);
        session.getTransaction().rollback();
      }
    }

    assertThat(Applications.configuration(context, "photos").isStoreByValue()).isFalse();
    assertThat(actuator("cache.gets", "cache:photos", "result:hit")).isEqualTo(2);
  }

  @Test
  void theEndpointShowsSettingsWithTheirOriginAndCounters() {
    context.getBean(CacheManager.class).getCache("größen").get("absent");

    Map<String, Object> cache = context.getBean(RedCacheEndpoint.class).cache("größen");

    assertThat(cache).containsEntry("store", "local");
    assertThat(cache.get("settings"))
        .extracting("ttl")
        .hasFieldOrPropertyWithValue("value", "10m")
        .extracting("origin")
        .asString()
        .contains("shop.yml", "redcache.defaults.ttl");
    assertThat(cache.get("counters")).hasFieldOrPropertyWithValue("misses", 1L);
    assertThat(context.getBean(RedCacheEndpoint.class).caches().get("caches"))
        .extracting("größen")
        .isEqualTo(cache);
    assertThat(context.getBean(RedCacheEndpoint.class).cache("never used")).isNull();
  }

  @Test
  void theEndpointDescribesAKeyAndNeverItsValue() {
    context
        .getBean(CacheManager.class)
        .getCache("secrets")
        .get(
            7L,
            () -> {
              nanos.addAndGet(SECONDS.toNanos(2));
              return "the value";
            });
    nanos.addAndGet(SECONDS.toNanos(60));

    assertThat(context.getBean(RedCacheEndpoint.class).key("secrets", "7"))
        .isEqualTo(
            Map.of(
                "phase",
                "FRESH",
                "age",
                "PT1M",
                "expiresIn",
                "PT9M",
                "lastLoadTime",
                "PT2S",
                "lease",
                "NONE",
                "failures",
                0));
  }

  @Test
  void theEndpointChangesAllOfSomeSettingsOrNone() {
    RedCacheEndpoint endpoint = context.getBean(RedCacheEndpoint.class);
    context.getBean(CacheManager.class).getCache("changed");

    endpoint.reconfigure("changed", "ttl=5s; mode=adaptive");
    for (String wrong : List.of("ttl=6s; mode=off; max-stale=1m", "ttl=6", "tll=6s", "ttl")) {
      assertThatThrownBy(() -> endpoint.reconfigure("changed", wrong))
          .isInstanceOf(InvalidEndpointRequestException.class);
    }

    assertThatThrownBy(() -> endpoint.reconfigure("never used", "ttl=5s"))
        .hasMessageContaining("not open");
    assertThat(Applications.configuration(context, "changed").getTimeToLive())
        .contains(Duration.ofSeconds(5));
    assertThat(Applications.configuration(context, "changed").getRefreshMode())
        .isEqualTo(RefreshMode.ADAPTIVE);
  }

  @Test
  void actuatorOffersNoWriteUntilItIsTurnedOn() {
    assertThat(context.getBean(JmxEndpointsSupplier.class).getEndpoints())
        .filteredOn(endpoint -> endpoint.getEndpointId().toString().equals("redcache"))
        .flatMap(ExposableJmxEndpoint::getOperations)
        .map(JmxOperation::getName)
        .containsExactlyInAnyOrder("caches", "cache", "key");
  }

  @Test
  void actuatorLeavesADegradedStoreOutOfItsSum() {

    Class<?> status = Applications.ask(context, "healthEndpoint", "health().status").getClass();

    String sum =
        "primary.statusAggregator.getAggregateStatus(T(%1$s).UP, new %1$s('DEGRADED')).code";

    assertThat(Applications.ask(context, "healthEndpointGroups", sum.formatted(status.getName())))
        .isEqualTo("UP");
  }

  @Test
  void hibernateStillGetsAManagerWhenSpringsCachingIsOff() {
    javax.cache.CacheManager manager;
    try (var off =
        Applications.application(Shop.class)
            .run(
                "--spring.config.name=hibernate",
                "--spring.cache.type=none",
                "--management.health.redis.enabled=false")) {
      var sessions =
          off.getBean(EntityManagerFactory.class).unwrap(SessionFactoryImplementor.class);
      manager = ((JCacheRegionFactory) sessions.getCache().getRegionFactory()).getCacheManager();

      sessions.inTransaction(session -> session.persist(new Country()));

      assertThat(off.getBeansOfType(SpringCacheManager.class)).isEmpty();
      assertThat(manager.getCache("countries")).hasSize(1);
      assertThat(RedCache.of(manager.getCache("countries")).inspect().settings().get("ttl").value())
          .isNotEqualTo("none");
    }
    assertThat(manager.isClosed()).isTrue();
  }

  @Test
  void metersFollowANameToTheCacheThatReplacesADestroyedOne() {
    var manager = context.getBean(javax.cache.CacheManager.class);
    context.getBean(CacheManager.class).getCache("replaced").put("a", 1);

    manager.destroyCache("replaced");
    manager.createCache("replaced", new RedCacheConfiguration<>());
    context.getBean(CacheManager.class).getCache("replaced").put("b", 2);
    context.getBean(CacheManager.class).getCache("replaced").put("c", 3);

    assertThat(actuator("cache.size", "cache:replaced")).isEqualTo(2);
    assertThat(actuator("cache.puts", "cache:replaced")).isEqualTo(2);
  }

  @Test
  void healthNamesTheStore() {
    assertThat(Applications.ask(context, "healthEndpoint", "healthForPath('redcache').details"))
        .isEqualTo(Map.of("store", "local", "reachable", true));
    assertThat(Applications.ask(context, "healthEndpoint", "health().status.code")).isEqualTo("UP");
  }

  @Test
  void codeCanReadASnapshot() {
    context.getBean(CacheManager.class).getCache("site-settings").get("theme", () -> "dark");
    Cache<Object, Object> cache =
        context.getBean(javax.cache.CacheManager.class).getCache("site-settings");

    RedCacheStatistics statistics = RedCache.of(cache).statistics();
    long refreshes = statistics.getEarlyMisses();
    long loads = statistics.getLoads();

    assertThat(refreshes).isZero();
    assertThat(loads).isOne();
  }

  private static MeterRegistry registry() {
    return context.getBean(MeterRegistry.class);
  }

  /** Asks Actuator's metrics endpoint, whose class moved between Boot 3 and Boot 4. */
  private static Double actuator(String meter, String... tags) {
    StandardEvaluationContext endpoint =
        new StandardEvaluationContext(context.getBean("metricsEndpoint"));
    endpoint.setVariables(Map.of("meter", meter, "tags", List.of(tags)));
    return new SpelExpressionParser()
        .parseExpression("metric(#meter, #tags).measurements[0].value")
        .getValue(endpoint, Double.class);
  }
}

package io.redcache.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import javax.cache.Caching;
import org.hibernate.Session;
import org.hibernate.cache.spi.access.SoftLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hibernate's second-level cache under each refresh mode. */
class HibernateTest extends HibernateFixture {
  @ParameterizedTest
  @CsvSource({"red, 90", "busy-lock, 110", "adaptive, 99"})
  void aHotEntityIsSelectedOncePerRefresh(String mode, int age) {
    start("defaults.mode=" + mode);
    for (Class<? extends Item> entity : Database.ENTITIES) {
      database.read(entity);
      assertThat(database.takeSelects()).isOne();
      for (int refresh = 0; refresh < 3; refresh++) {
        advance(age);

        database.read(entity, () -> byOtherThreads(8, () -> database.read(entity)));
        assertThat(database.takeSelects()).as("the refresh of %s", entity).isOne();

        database.read(entity);
        assertThat(database.takeSelects()).as("a read after it").isZero();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"red, 90", "busy-lock, 110", "adaptive, 99"})
  void aHotNaturalIdIsSelectedOncePerRefresh(String mode, int age) {
    start("defaults.mode=" + mode, "caches." + Account.ROWS + ".ttl=1d");
    database.readByNaturalId();
    database.takeSelects();
    for (int refresh = 0; refresh < 3; refresh++) {
      advance(age);

      database.readByNaturalId(() -> byOtherThreads(8, database::readByNaturalId));
      assertThat(database.takeSelects()).as("the refresh").isOne();

      database.readByNaturalId();
      assertThat(database.takeSelects()).as("a read after it").isZero();
    }
  }

  @Test
  void withoutProtectionEveryReaderSelects() {
    start("defaults.mode=off");
    database.read(READ_WRITE);
    database.takeSelects();
    advance(110);

    database.read(READ_WRITE, () -> byOtherThreads(1, () -> database.read(READ_WRITE)));

    assertThat(database.takeSelects()).isEqualTo(2);
  }

  @Test
  void aHotQueryRunsOncePerRefresh() {
    start();
    database.query();
    database.takeSelects();
    for (int refresh = 0; refresh < 3; refresh++) {
      advance(90);

      database.query(() -> byOtherThreads(8, database::query));
      database.query();

      assertThat(database.takeSelects()).isOne();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {90, 150, 5_000})
  void aCachedQueryNeverOutlivesACommit(int secondsAfterTheCommit) {
    start("defaults.max-size=1", "caches." + RESULTS + ".ttl=1d");
    assertThat(database.query()).isEqualTo("old");
    database.update(Item.Nonstrict.class, "new");
    database.update(READ_WRITE, "another table's timestamp");

    advance(secondsAfterTheCommit);
    RedCache.of(manager.getCache(TIMESTAMPS)).cleanUp();

    assertThat(database.query()).isEqualTo("new");
  }

  @Test
  void losingATimestampWouldReturnOldRows() {
    start();
    database.query();
    database.update(Item.Nonstrict.class, "new");

    manager.getCache(TIMESTAMPS).clear();

    assertThat(database.query()).isEqualTo("old");
  }

  @ParameterizedTest
  @CsvSource({"red, 90", "classic-red, 90", "busy-lock, 110", "adaptive, 99"})
  void aSlowRefresherDoesNotOverwriteANewerCommit(String mode, int age) {
    start("defaults.mode=" + mode);
    database.read(READ_WRITE);
    advance(age);

    String seen =
        database.read(
            READ_WRITE,
            () -> {
              byOtherThreads(1, () -> database.update(READ_WRITE, "new"));
              advance(mode.equals("adaptive") ? 1 : 70);
            });

    assertThat(seen).isEqualTo("old");
    database.takeSelects();
    assertThat(database.read(READ_WRITE)).isEqualTo("new");
    assertThat(database.takeSelects()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"red, 90", "classic-red, 90", "busy-lock, 110", "adaptive, 99"})
  void aSlowRefresherDoesNotOverwriteASoftLock(String mode, int age) {
    start("defaults.mode=" + mode);
    database.read(READ_WRITE);
    try (Session writer = database.sessions.openSession()) {
      writer.beginTransaction();
      writer.find(READ_WRITE, 1L).label = "new";
      advance(age);

      database.read(READ_WRITE, () -> byOtherThreads(1, writer::flush));

      assertThat(manager.getCache(READ_WRITE.getName()))
          .singleElement()
          .satisfies(entry -> assertThat(entry.getValue()).isInstanceOf(SoftLock.class));
      writer.getTransaction().commit();
    }
    assertThat(database.read(READ_WRITE)).isEqualTo("new");
  }

  @Test
  void aNonstrictUpdateIsNeverServedStale() {
    start("defaults.mode=busy-lock");
    database.read(Item.Nonstrict.class);
    try (Session writer = database.sessions.openSession()) {
      writer.beginTransaction();
      writer.find(Item.Nonstrict.class, 1L).label = "new";
      advance(110);
      writer.getTransaction().commit();
    }

    assertThat(
            manager.getCache(Item.Nonstrict.class.getName()).unwrap(RedCache.class).estimatedSize())
        .isZero();
    assertThat(database.read(Item.Nonstrict.class)).isEqualTo("new");
  }

  @Test
  void regionsThatHibernateCreatesTakeTheirSettingsFromAFile(@TempDir Path folder)
      throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("regions.properties"),
            "redcache.defaults.ttl=10m\nredcache.caches.shop." + READ_WRITE.getName() + ".ttl=30s");

    database = new Database(settingsFor(file));

    manager =
        Caching.getCachingProvider(RedCachingProvider.class.getName())
            .getCacheManager(file.toUri(), null);
    assertThat(lifetime("shop." + READ_WRITE.getName())).isEqualTo(Duration.ofSeconds(30));
    assertThat(lifetime("shop." + Item.ReadOnly.class.getName())).isEqualTo(Duration.ofMinutes(10));
    assertThat(lifetime("shop." + TIMESTAMPS)).isNull();
  }

  @Test
  void aLifetimeOnTheTimestampsRegionFailsAtStartUp(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("regions.properties"), "redcache.caches.shop." + TIMESTAMPS + ".ttl=1h");

    assertThatException()
        .isThrownBy(() -> new Database(settingsFor(file)))
        .withStackTraceContaining("must never lose an entry");
  }

  private static Map<String, String> settingsFor(Path file) {
    return Map.of(
        "hibernate.cache.region.factory_class", "jcache",
        "hibernate.cache.region_prefix", "shop",
        "hibernate.javax.cache.provider", "io.redcache.RedCachingProvider",
        "hibernate.javax.cache.uri", file.toUri().toString());
  }

  private Duration lifetime(String region) {
    @SuppressWarnings("unchecked")
    RedCacheConfiguration<?, ?> configuration =
        manager.getCache(region).getConfiguration(RedCacheConfiguration.class);
    return configuration.getTimeToLive().orElse(null);
  }
}

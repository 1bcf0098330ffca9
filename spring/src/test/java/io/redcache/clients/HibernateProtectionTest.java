package io.redcache.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.RedCacheStatistics;
import java.util.List;
import org.hibernate.Session;
import org.hibernate.cache.spi.access.SoftLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Full protection must not wait inside Hibernate's lock, or drop one of its puts. Hibernate's
 * simple keys are bare ids, which look like any other program's.
 */
class HibernateProtectionTest extends HibernateFixture {
  private static final String[] FULL = {"defaults.protection=full", "defaults.statistics=true"};

  @ParameterizedTest
  @EnumSource
  void noReaderWaitsWhileItHoldsTheRegionsLock(Keys keys) {
    startWithKeys(keys, FULL);

    database.read(READ_WRITE, () -> byOtherThreads(2, () -> database.read(READ_WRITE)));
    database.readByNaturalId(() -> byOtherThreads(2, database::readByNaturalId));

    assertThat(manager.getCache(READ_WRITE.getName()).containsKey(1L))
        .isEqualTo(keys == Keys.SIMPLE);
    for (String region : List.of(READ_WRITE.getName(), Account.ROWS, Account.IDS)) {
      assertThat(statistics(region).getColdKeyWaits()).as(region).isZero();
      assertThat(manager.getCache(region)).as(region).hasSize(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSoftLockIsStoredByAThreadWhoseMissWasOvertaken(Keys keys) {
    startWithKeys(keys, FULL);
    database.read(READ_WRITE, () -> byOtherThreads(1, () -> database.update(READ_WRITE, "newer")));

    try (Session writer = database.sessions.openSession()) {
      writer.beginTransaction();
      writer.find(READ_WRITE, 1L).label = "newest";
      writer.flush();

      assertThat(manager.getCache(READ_WRITE.getName()))
          .singleElement()
          .satisfies(entry -> assertThat(entry.getValue()).isInstanceOf(SoftLock.class));
      writer.getTransaction().commit();
    }
    assertThat(database.read(READ_WRITE)).isEqualTo("newest");
    assertThat(statistics(READ_WRITE.getName()).getDroppedPuts()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aSoftLockIsStoredAfterAnEvictionOvertookTheMiss(Keys keys) {
    startWithKeys(keys, FULL);

    database.read(
        READ_WRITE, () -> byOtherThreads(1, database.sessions.getCache()::evictAllRegions));
    database.update(READ_WRITE, "new");

    database.takeSelects();
    assertThat(database.read(READ_WRITE)).isEqualTo("new");
    assertThat(database.takeSelects()).isZero();
    assertThat(statistics(READ_WRITE.getName()).getDroppedPuts()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aHotEntityIsStillSelectedOncePerRefresh(Keys keys) {
    startWithKeys(keys, FULL);
    Database.ENTITIES.forEach(database::read);
    database.takeSelects();
    advance(90);

    for (Class<? extends Item> entity : Database.ENTITIES) {
      database.read(entity, () -> byOtherThreads(4, () -> database.read(entity)));
      database.read(entity);

      assertThat(database.takeSelects()).as(entity.getName()).isOne();
    }
  }

  @Test
  void aCommitDuringAColdQueryIsSeenByTheNextOne() {
    start(FULL);

    String seen =
        database.query(() -> byOtherThreads(1, () -> database.update(Item.Nonstrict.class, "new")));

    assertThat(seen).isEqualTo("old");
    assertThat(database.query()).isEqualTo("new");
    database.takeSelects();
    assertThat(database.query()).isEqualTo("new");
    assertThat(database.takeSelects()).isZero();
  }

  @Test
  void aMissingTimestampHoldsNobodyUpAndNoLaterOneIsDropped() {
    start(FULL);
    database.query();
    manager.getCache(TIMESTAMPS).clear(); // As for a table that nobody has written since start-up.
    database.query();
    byOtherThreads(2, database::query);
    byOtherThreads(1, () -> database.update(Item.Nonstrict.class, "newer"));

    database.update(Item.Nonstrict.class, "newest");

    assertThat(database.query()).isEqualTo("newest");
    assertThat(statistics(TIMESTAMPS).getColdKeyWaits()).isZero();
    assertThat(statistics(TIMESTAMPS).getDroppedPuts()).isZero();
  }

  private RedCacheStatistics statistics(String region) {
    return RedCache.of(manager.getCache(region)).statistics();
  }
}

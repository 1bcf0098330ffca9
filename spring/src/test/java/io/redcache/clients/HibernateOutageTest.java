package io.redcache.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.redis.RedisRedCachingProvider;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.Proxy;
import io.redcache.redis.testing.RedisProcess;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.hibernate.Session;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Two nodes on one database, with {@code on-outage=load}. One of them loses its way to the store.
 */
@NeedsRedis
class HibernateOutageTest {
  private static final String EVERYTHING = "";

  private final String name = UUID.randomUUID().toString();
  private Proxy network;
  private Database cutOff;
  private Database other;

  @BeforeEach
  void start() throws IOException {
    network = new Proxy(RedisProcess.shared());
    cutOff = node(network.uri());
    other = node(RedisProcess.shared().uri());
    cutOff.query();
    other.takeSelects();
    assertThat(other.query()).isEqualTo("old");
    assertThat(other.takeSelects()).isZero();
  }

  @AfterEach
  void stop() throws IOException {
    cutOff.close();
    other.close();
    network.close();
  }

  @Test
  void aNodeThatIsCutOffSeesEveryCommitOfAnother() {
    network.bar(EVERYTHING);
    assertThat(cutOff.query()).isEqualTo("old");
    assertThat(Database.ENTITIES).map(cutOff::read).containsOnly("old");

    other.update(Item.Nonstrict.class, "new");

    assertThat(cutOff.query()).isEqualTo("new");
    network.bar(null);
    RedisProcess.await(
        "it caches again",
        () -> {
          cutOff.takeSelects();
          assertThat(cutOff.query()).isEqualTo("new");
          return cutOff.takeSelects() == 0;
        });
  }

  @Test
  void aNodeThatCannotTellTheOthersDoesNotCommit() {
    network.bar(EVERYTHING);

    assertThatThrownBy(() -> cutOff.update(Item.Nonstrict.class, "new"))
        .hasStackTraceContaining(HibernateFixture.TIMESTAMPS);

    other.sessions.getCache().evictAllRegions();
    assertThat(other.query()).isEqualTo("old");
  }

  @Test
  void anOutageBetweenFlushAndCommitLeavesNoOldRows() {
    try (Session writer = cutOff.sessions.openSession()) {
      writer.beginTransaction();
      writer.find(Item.Nonstrict.class, 1L).label = "new";
      writer.flush();
      assertThat(other.query()).isEqualTo("old");
      network.bar(EVERYTHING);

      // Hibernate reports that its last timestamp was not stored, though the commit stands.
      assertThatThrownBy(writer.getTransaction()::commit)
          .hasStackTraceContaining(HibernateFixture.TIMESTAMPS);
    }

    assertThat(other.query()).isEqualTo("new");
    assertThat(cutOff.query()).isEqualTo("new");
  }

  private Database node(String uri) {
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "redcache.redis.uri",
            uri,
            "redcache.redis.timeout",
            "1m",
            "redcache.namespace",
            name,
            "redcache.defaults.on-outage",
            "load"));
    return new Database(
        Map.of(
            "hibernate.connection.url",
            "jdbc:h2:mem:" + name,
            "hibernate.javax.cache.cache_manager",
            new RedisRedCachingProvider().getCacheManager(null, null, settings)));
  }
}

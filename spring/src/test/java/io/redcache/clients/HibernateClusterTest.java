package io.redcache.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.hazelcast.testing.Loopback;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Two nodes of one application, on one database and one Hazelcast cluster. */
class HibernateClusterTest {
  @Test
  void aQueryWithAnEnumParameterIsSharedAndNeverOutlivesACommit() {
    Properties settings = new Properties();
    settings.put("hazelcast.instance.itself", Loopback.sharedMember());
    settings.put("redcache.namespace", "enums");
    settings.put("redcache.cluster.timeout", "1m");
    String url = "jdbc:h2:mem:" + UUID.randomUUID();

    try (Database first = node(settings, url);
        Database second = node(settings, url)) {
      assertThat(first.loginsOn(Account.Plan.FREE)).containsExactly("ann");
      assertThat(first.loginsOn(Account.Plan.PAID)).isEmpty();
      second.takeSelects();
      assertThat(second.loginsOn(Account.Plan.FREE)).containsExactly("ann");
      assertThat(second.loginsOn(Account.Plan.PAID)).isEmpty();
      assertThat(second.takeSelects()).isZero();

      first.sessions.inTransaction(
          session -> session.find(Account.class, 1L).plan = Account.Plan.PAID);

      assertThat(second.loginsOn(Account.Plan.FREE)).isEmpty();
      assertThat(second.loginsOn(Account.Plan.PAID)).containsExactly("ann");
    }
  }

  /** Each node creates the tables and rows afresh, so start them all before any is used. */
  private static Database node(Properties settings, String url) {
    return new Database(
        Map.of(
            "hibernate.connection.url",
            url,
            "hibernate.javax.cache.cache_manager",
            new DistributedRedCachingProvider().getCacheManager(null, null, settings)));
  }
}

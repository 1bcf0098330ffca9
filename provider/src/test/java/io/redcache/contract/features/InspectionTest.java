package io.redcache.contract.features;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.CacheInspection;
import io.redcache.KeyInspection;
import io.redcache.KeyInspection.Lease;
import io.redcache.KeyInspection.Phase;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Read;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an operator sees of a cache and of a key. */
class InspectionTest extends ContractFixture {

  @Test
  void aCacheShowsItsStoreSettingsAndCounters() {
    openAged(config(RED), 0);

    CacheInspection seen = cache.inspect();

    assertThat(seen.name()).isEqualTo(cache.getName());
    assertThat(seen.store().equals("local")).isEqualTo(isLocal());
    assertThat(seen.settings()).containsEntry("ttl", new CacheInspection.Setting("100s", "code"));
    assertThat(seen.statistics().getPuts()).isOne();
  }

  @Test
  void aPolicyFromCodeShowsInPlaceOfALifetime() {
    assertThat(caches.create(fixedDeadline(RED)).inspect().settings())
        .containsEntry("ttl", new CacheInspection.Setting("an expiry policy", "code"));
    assertThat(caches.create(eternal()).inspect().settings())
        .containsEntry("ttl", new CacheInspection.Setting("none", "default"));
  }

  @ParameterizedTest
  @CsvSource({"10, FRESH", "80, WINDOW", "105, STALE", "115, RESERVE"})
  void aKeyShowsItsPhaseAndAgeButNotItsValue(int age, Phase phase) {
    openAged(config(RED).setMaxStale(ofSeconds(10)).setStaleOnError(ofSeconds(20)), age);

    KeyInspection seen = cache.inspect(KEY);

    assertThat(seen)
        .isEqualTo(
            new KeyInspection(
                phase,
                Optional.of(ofSeconds(age)),
                Optional.of(ofSeconds(100 - age)),
                Optional.empty(),
                Lease.NONE,
                0));
  }

  @Test
  void anEntryThatEndedOrIsEternalHasNoAge() {
    openAged(config(RED), 100);
    var forever = caches.create(eternal());
    forever.put(KEY, OLD);

    assertThat(cache.inspect(KEY))
        .isEqualTo(cache.inspect("never put"))
        .extracting(KeyInspection::phase)
        .isEqualTo(Phase.ABSENT);
    assertThat(forever.inspect(KEY).phase()).isEqualTo(Phase.FRESH);
    assertThat(forever.inspect(KEY).age()).isEmpty();
  }

  @Test
  void aRefresherShowsAsALeaseAndThenAsALoadTime() {
    openDue(config(RED));
    assertThat(cache.get(KEY)).isNull();
    assertThat(cache.inspect(KEY).lease()).isEqualTo(Lease.CALLER);

    clock.advance(2);
    cache.put(KEY, NEW);

    assertThat(cache.inspect(KEY).lease()).isEqualTo(Lease.NONE);
    assertThat(cache.inspect(KEY).lastLoadTime()).contains(ofSeconds(2));
  }

  @Test
  void aLoadOfAColdKeyAndACachedAbsenceShow() {
    open(config(RED).setNegativeTimeToLive(ofSeconds(5)), Read.LOADER);
    var load = startHeldRead();

    assertThat(cache.inspect(KEY).lease()).isEqualTo(Lease.LOAD);
    assertThat(finish(load)).isEqualTo(NEW);
    assertThat(cache.get("nothing", key -> null)).isNull();
    assertThat(cache.inspect("nothing").phase()).isEqualTo(Phase.CACHED_ABSENCE);
  }

  @Test
  void inspectingIsNotARead() {
    openAged(eternal().setIdleTimeout(ofSeconds(10)), Read.READ_THROUGH, 5);

    assertThat(cache.inspect(KEY).phase()).isEqualTo(Phase.FRESH);
    assertThat(cache.inspect("cold").phase()).isEqualTo(Phase.ABSENT);

    assertThat(statistics().getHits() + statistics().getMisses()).isZero();
    assertThat(cache.containsKey("cold")).isFalse();
    assertExpiresAt(10);
  }

  @Test
  void jmxOffersTheSameAsText() throws JMException {
    RedCache<Long, String> numbered =
        caches.create(
            new RedCacheConfiguration<Long, String>()
                .setTypes(Long.class, String.class)
                .setManagementEnabled(true));
    numbered.put(7L, OLD);
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName bean =
        server
            .queryNames(
                new ObjectName(
                    "javax.cache:type=CacheConfiguration,Cache=" + numbered.getName() + ",*"),
                null)
            .iterator()
            .next();
    String[] text = {String.class.getName()};

    server.invoke(bean, "reconfigure", new Object[] {"ttl = 30s; threshold=0,5;"}, text);

    assertThat((String[]) server.getAttribute(bean, "Settings"))
        .contains("ttl=30s (reconfigure)", "threshold=50% (reconfigure)", "mode=red (default)");
    assertThat(server.getAttribute(bean, "Store")).isEqualTo(numbered.inspect().store());
    assertThat(server.invoke(bean, "inspectKey", new Object[] {"7"}, text))
        .asString()
        .contains("FRESH")
        .doesNotContain(OLD);
    assertThatThrownBy(() -> server.invoke(bean, "inspectKey", new Object[] {"seven"}, text))
        .hasMessageContaining("java.lang.Long");
    assertThatThrownBy(() -> server.invoke(bean, "reconfigure", new Object[] {"ttl"}, text))
        .hasMessageContaining("expected a duration");
  }

  private RedCacheConfiguration<String, String> eternal() {
    return config(RED).setExpiryPolicyFactory(null);
  }
}

package io.redcache.internal.settings;

import static io.redcache.internal.settings.SettingsTest.bare;
import static io.redcache.internal.settings.SettingsTest.settings;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.redcache.CacheInspection.Setting;
import io.redcache.EntrySettings;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.Policy;
import java.util.Map;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import org.junit.jupiter.api.Test;

/** How a live change ranks among the other choices, and what an operator is told of them. */
class LiveChangesTest {
  @Test
  void eachSettingNamesWhereItCameFrom() {
    var resolved =
        settings("defaults.ttl=90s defaults.protection=full caches.a.max-size=1_000")
            .resolve("a", bare().setDropThreshold(0.75));

    assertThat(resolved.with(Map.of("max-stale", "1.5s")).describe(false))
        .containsEntry("ttl", new Setting("90s", "a test: redcache.defaults.ttl"))
        .containsEntry("max-size", new Setting("1000", "a test: redcache.caches.a.max-size"))
        .containsEntry("threshold", new Setting("75%", "code"))
        .containsEntry("max-stale", new Setting("1500ms", "reconfigure"))
        .containsEntry("on-outage", new Setting("load", "protection=full"))
        .containsEntry("mode", new Setting("red", "default"));
  }

  @Test
  void noneLiftsWhatCodeChoseAndEverythingElseStays() {
    var rest =
        bare()
            .setRefreshExecutor(Runnable::run)
            .setEntryPolicy((key, value) -> EntrySettings.defaults())
            .setTimeSource(() -> 0)
            .setRandomSource(() -> 0)
            .setHardTimeout(ofSeconds(3))
            .setStoreByValue(false)
            .setManagementEnabled(true);
    var bounded = new RedCacheConfiguration<>(rest).setMaximumSize(5).setTimeToLive(ofSeconds(1));
    var weighed =
        new RedCacheConfiguration<>(rest)
            .setMaximumWeight(5, (key, value) -> 1)
            .setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(Policy.seconds(5)));
    Settings settings = settings("defaults.max-size=9 defaults.ttl=9s");

    assertThat(
            settings
                .resolve("a", bounded)
                .with(Map.of("ttl", "none", "max-size", "none"))
                .configuration())
        .isEqualTo(rest);
    assertThat(settings.resolve("a", weighed).with(Map.of("mode", "off")).configuration())
        .isEqualTo(weighed.setRefreshMode(RefreshMode.OFF));
  }

  @Test
  void aDefaultGivesWayToAChangeAndComesBackWithIt() {
    var start =
        settings("defaults.max-stale=5s defaults.background-refresh=true").resolve("a", bare());

    var off = start.with(Map.of("mode", "off"));

    assertThat(off.configuration()).isEqualTo(bare().setRefreshMode(RefreshMode.OFF));
    assertThat(off.with(Map.of("mode", "red")).configuration())
        .isEqualTo(start.configuration().setRefreshMode(RefreshMode.RED));
  }

  @Test
  void aDefaultThatGaveWayAtStartUpComesBackOnlyIfItCanTakeEffect() {
    var off =
        settings("defaults.max-stale=5s defaults.background-refresh=true caches.a.mode=off")
            .resolve("a", bare());

    assertThat(off.with(Map.of("mode", "red")).configuration())
        .isEqualTo(bare().setRefreshMode(RefreshMode.RED).setMaxStale(ofSeconds(5)));
  }

  @Test
  void aNewModeLeavesWhatHappensInAnOutageAsItWas() {
    Settings settings = settings("defaults.protection=full caches.off.mode=off");

    assertThat(
            settings
                .resolve("a", bare())
                .with(Map.of("mode", "off"))
                .with(Map.of("ttl", "1s"))
                .describe(false))
        .containsEntry("on-outage", new Setting("load", "protection=full"));
    assertThat(settings.resolve("off", bare()).with(Map.of("mode", "red")).describe(false))
        .containsEntry("on-outage", new Setting("fail", "default"));
  }

  @Test
  void aChangeNeverTakesAnIdleTimeoutAway() {
    var byDefault = settings("defaults.idle-timeout=5s").resolve("a", bare());
    var byPolicy =
        settings("defaults.ttl=1s")
            .resolve(
                "a",
                bare().setExpiryPolicyFactory(AccessedExpiryPolicy.factoryOf(Policy.seconds(5))));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> byDefault.with(Map.of("max-stale", "1s")))
        .withMessageContaining("idle-timeout");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> byPolicy.with(Map.of("ttl", "1s")))
        .withMessageContaining("expiry policy");
  }
}

package io.redcache.internal.settings;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.redcache.OutageMode;
import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import javax.cache.CacheException;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.AccessedExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the keys mean and which choice wins. */
class SettingsTest {
  @Test
  void eachKeySetsItsOwnSetting() {
    Settings settings =
        settings(
            """
            defaults.mode=busy-lock defaults.ttl=1s defaults.threshold=10% defaults.max-stale=2s
            defaults.lease-timeout=3s defaults.max-size=4 defaults.stale-on-error=5s
            defaults.background-refresh=true defaults.soft-timeout=6s defaults.hard-timeout=7s
            defaults.cold-key-wait=8s defaults.lifetime-jitter=20% defaults.negative-ttl=10s
            defaults.max-concurrent-refreshes=9 defaults.statistics=true
            defaults.store-by-value=false""");

    assertThat(settings.applyTo("any", bare()))
        .isEqualTo(
            bare()
                .setRefreshMode(RefreshMode.BUSY_LOCK)
                .setTimeToLive(ofSeconds(1))
                .setDropThreshold(0.1)
                .setMaxStale(ofSeconds(2))
                .setLeaseTimeout(ofSeconds(3))
                .setMaximumSize(4)
                .setStaleOnError(ofSeconds(5))
                .setBackgroundRefresh(true)
                .setSoftTimeout(ofSeconds(6))
                .setHardTimeout(ofSeconds(7))
                .setColdKeyWait(ofSeconds(8))
                .setLifetimeJitter(0.2)
                .setMaxConcurrentRefreshes(9)
                .setNegativeTimeToLive(ofSeconds(10))
                .setStatisticsEnabled(true)
                .setStoreByValue(false));
  }

  @Test
  void theKeysOfProtectionAndBudgetsSetTheirOwnSettings() {
    Settings settings =
        settings(
            "defaults.protection=full defaults.on-outage=fail defaults.max-concurrent-loads=3"
                + " defaults.max-bytes=2KB defaults.idle-timeout=4s");

    assertThat(settings.applyTo("any", bare()))
        .isEqualTo(
            bare()
                .setProtection(Protection.FULL)
                .setOnOutage(OutageMode.FAIL)
                .setMaxConcurrentLoads(3)
                .setMaximumBytes(2048)
                .setIdleTimeout(ofSeconds(4)));
  }

  @Test
  void aDefaultLifetimeGivesWayToAnIdleTimeoutAndTheCachesOwnCapsIt() {
    Settings settings =
        settings(
            "defaults.ttl=1s", "caches.a.idle-timeout=1m caches.b.idle-timeout=1m caches.b.ttl=9m");
    var idle = bare().setIdleTimeout(ofMinutes(1));
    var capped = bare().setIdleTimeout(ofMinutes(1)).setTimeToLive(ofMinutes(9));

    assertThat(settings.applyTo("a", bare())).isEqualTo(idle);
    assertThat(settings.applyTo("other", idle)).isEqualTo(idle);
    assertThat(settings.applyTo("b", bare())).isEqualTo(capped);
    assertThat(settings.applyTo("b", idle)).isEqualTo(capped);
    assertThat(settings("defaults.ttl=9m defaults.idle-timeout=1m").applyTo("a", bare()))
        .isEqualTo(capped);
  }

  @ParameterizedTest
  @CsvSource({
    "ttl=1m, true, true",
    "on-outage=fail, true, false",
    "mode=off, false, false",
    "idle-timeout=1m, false, false",
    "protection=standard, false, false",
    "mode=off caches.a.on-outage=load, false, true"
  })
  void fullProtectionGivesWayWhereAnAbsenceMeansSomething(String own, boolean full, boolean loads) {
    var merged = settings("defaults.protection=full caches.a." + own).applyTo("a", bare());

    assertThat(Implied.isFullyProtected("a", merged)).isEqualTo(full);
    assertThat(Implied.loadsInOutage("a", merged)).isEqualTo(loads);
  }

  @Test
  void everyScalarSetterHasAKey() {
    var inherited =
        Arrays.stream(MutableConfiguration.class.getMethods()).map(Method::getName).toList();
    var scalarSetters =
        Arrays.stream(RedCacheConfiguration.class.getMethods())
            .filter(method -> method.getName().startsWith("set"))
            .filter(method -> !inherited.contains(method.getName()))
            .filter(method -> method.getParameterCount() == 1)
            .map(method -> method.getParameterTypes()[0])
            .filter(type -> type.isPrimitive() || type.isEnum() || type == Duration.class);

    // The other two keys are statistics and store-by-value.
    assertThat(scalarSetters).hasSize(CacheKey.values().length - 2);
  }

  @Test
  void codeBeatsTheCachesKeysWhichBeatTheDefaults() {
    Settings settings =
        settings(
            "caches.a.ttl=2m caches.a.max-size=2",
            "defaults.ttl=3m defaults.max-size=3 defaults.threshold=0.3");

    var merged = settings.applyTo("a", bare().setTimeToLive(ofMinutes(1)));

    assertThat(merged.getTimeToLive()).contains(ofMinutes(1));
    assertThat(merged.getMaximumSize()).hasValue(2);
    assertThat(merged.getDropThreshold()).isEqualTo(0.3);
  }

  @Test
  void aCachesKeyInAWeakSourceBeatsADefaultInAStrongOne() {
    Settings settings = settings("defaults.ttl=3m", "caches.a.ttl=2m");

    assertThat(settings.applyTo("a", bare()).getTimeToLive()).contains(ofMinutes(2));
  }

  @Test
  void anExpiryPolicyFromCodeIsKept() {
    var idle = AccessedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_HOUR);
    var fromCode =
        new RedCacheConfiguration<>(new MutableConfiguration<>().setExpiryPolicyFactory(idle));

    assertThat(settings("caches.a.ttl=1s").applyTo("a", fromCode).getExpiryPolicyFactory())
        .isEqualTo(idle);
  }

  @Test
  void noneLiftsADefaultForOneCache() {
    Settings settings =
        settings("defaults.ttl=1m defaults.max-size=5 caches.a.ttl=None caches.a.max-size=none");

    assertThat(settings.applyTo("a", bare())).isEqualTo(bare());
    assertThat(settings.applyTo("b", bare()).getMaximumSize()).hasValue(5);
  }

  @ParameterizedTest
  @CsvSource({
    "mode=off, max-stale=5m",
    "mode=off, stale-on-error=5m",
    "mode=off, background-refresh=true",
    "mode=off, soft-timeout=1s",
    "mode=off, max-concurrent-refreshes=4",
    "mode=adaptive, threshold=50%",
    "idle-timeout=1m, max-stale=5m",
    "idle-timeout=1m, lifetime-jitter=5%",
    "max-size=5, max-bytes=1MB",
    "hard-timeout=1s, soft-timeout=1s",
    "max-stale=5m, stale-on-error=1m"
  })
  void aDefaultGivesWayToAStrongerChoiceThatItContradicts(String one, String other) {
    for (String[] pair : new String[][] {{one, other}, {other, one}}) {
      var strongAlone = settings("defaults." + pair[0]).applyTo("a", bare());
      String weak = "defaults." + pair[1];

      assertThat(settings(weak).applyTo("a", strongAlone)).as("code").isEqualTo(strongAlone);
      assertThat(settings(weak + " caches.a." + pair[0]).applyTo("a", bare()))
          .as("the cache's key")
          .isEqualTo(strongAlone);
      assertThat(settings("defaults." + pair[0], weak).applyTo("a", bare()))
          .as("a stronger source")
          .isEqualTo(strongAlone);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "mode=off, max-stale=5m, maxStale",
    "mode=adaptive, threshold=50%, dropThreshold",
    "hard-timeout=1s, soft-timeout=1s, softTimeout",
    "max-stale=5m, stale-on-error=1m, staleOnError"
  })
  void defaultsThatContradictEachOtherFailBeforeAnyCacheIsCreated(
      String one, String other, String named) {
    assertThatExceptionOfType(CacheException.class)
        .isThrownBy(() -> settings("defaults." + one + " defaults." + other))
        .withMessageContainingAll("redcache.defaults", named);
  }

  @Test
  void aCachesOwnKeysNeverGiveWay() {
    var merged = settings("caches.a.max-stale=5m", "caches.a.mode=off").applyTo("a", bare());

    assertThat(merged.getRefreshMode()).isEqualTo(RefreshMode.OFF);
    assertThat(merged.getMaxStale()).contains(ofMinutes(5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"com.acme.Order$Line", "größen", "商品", "a.ttl", "defaults", "a*b"})
  void aNameMayHoldAnything(String name) {
    Settings settings = settings("caches." + name + ".ttl=1m");

    assertThat(settings.declaredCaches()).containsExactly(name);
    assertThat(settings.applyTo(name, bare()).getTimeToLive()).contains(ofMinutes(1));
  }

  @ParameterizedTest
  @CsvSource({
    "redcache.defaults.tll, redcache.defaults.ttl",
    "redcache.default.ttl, redcache.defaults.ttl",
    "redcache.ttl, redcache.defaults.ttl",
    "RedCache.defaults.TTL, redcache.defaults.ttl",
    "redcahce.defaults.ttl, redcache.defaults.ttl",
    "-Dredcache.defaults.ttl, redcache.defaults.ttl",
    "\"redcache.caches.a.mode\", redcache.caches.a.mode",
    "\u00A0\u00A0redcache.caches.a.mode, redcache.caches.a.mode",
    "redcache.defaults.time-to-live, redcache.defaults.ttl",
    "redcache.cache.products.ttl, redcache.caches.products.ttl",
    "redcache.products.ttl, redcache.caches.products.ttl",
    "redcache.caches.products, redcache.caches.products.ttl",
    "redcache.caches.a.B.maxSize, redcache.caches.a.B.max-size",
    "redcache.caches.a.maximum-size, redcache.caches.a.max-size",
    "redcache.caches.a.drop-threshold, redcache.caches.a.threshold",
    "redcache.caches.a.treshold, redcache.caches.a.threshold",
    "redcache.caches.a.expire-after-access, redcache.caches.a.idle-timeout",
    "redcache.caches.a.tti, redcache.caches.a.idle-timeout",
    "redcache.defaults.timeToIdle, redcache.defaults.idle-timeout",
    "redcache.defaults.expireAfterWrite, redcache.defaults.ttl",
    "redcache.defaults.maximum-weight, redcache.defaults.max-bytes",
    "redcache.defaults.refresh-after-write, redcache.defaults.threshold",
    "redcache.defaults.record-stats, redcache.defaults.statistics",
    "redcache.cluster.address, redcache.cluster.addresses"
  })
  void anUnknownKeyFailsAndNamesTheNearest(String wrong, String right) {
    Properties properties = new Properties();
    properties.setProperty(wrong, "1s");

    assertThatExceptionOfType(CacheException.class)
        .isThrownBy(() -> new Source("shop.properties", properties))
        .withMessageStartingWith("shop.properties: " + wrong)
        .withMessageContaining("did you mean " + right + "?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "defaults.ttl=30|with a unit",
        "defaults.ttl=|or none",
        "caches.a.mode=fast|red, busy-lock, adaptive, classic-red, off",
        "caches.a.max-size=0|at least 1",
        "caches.a.max-bytes=lots|256MB",
        "caches.a.idle-timeout=0s|more than zero",
        "caches.a.protection=on|standard, full",
        "caches.a.lease-timeout=0s|more than zero",
        "caches.a.max-stale=none|with a unit"
      })
  void aBadValueFailsWithItsSourceItsKeyAndWhatIsAccepted(String line, String accepted) {
    assertThatExceptionOfType(CacheException.class)
        .isThrownBy(() -> settings(line))
        .withMessageContainingAll("a test", "redcache." + line.split("=", -1)[0], accepted);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "default-update-timestamps-region",
        "shop.default-update-timestamps-region",
        "org.hibernate.cache.spi.TimestampsRegion",
        "shop.org.hibernate.cache.spi.UpdateTimestampsCache"
      })
  void hibernatesTimestampsCanNeverBeLost(String region) {
    Settings settings =
        settings(
            "defaults.ttl=1m defaults.max-size=5 defaults.mode=classic-red"
                + " defaults.cold-key-wait=1s defaults.statistics=true defaults.on-outage=load"
                + " defaults.protection=full defaults.idle-timeout=1m");

    assertThat(settings.applyTo(region, bare())).isEqualTo(bare().setStatisticsEnabled(true));
    for (String setting :
        new String[] {
          "ttl=1h", "max-size=9", "mode=red", "on-outage=load", "idle-timeout=1h", "max-bytes=1MB"
        }) {
      assertThatExceptionOfType(CacheException.class)
          .isThrownBy(() -> settings("caches." + region + "." + setting))
          .withMessageContainingAll(region, "old rows");
    }
    assertThatExceptionOfType(CacheException.class)
        .isThrownBy(() -> settings("near-cache.caches=products," + region))
        .withMessageContainingAll("redcache.near-cache.caches", "old rows");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> settings.applyTo(region, bare().setTimeToLive(ofMinutes(1))));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> settings.applyTo(region, bare().setMaximumSize(9)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> settings.applyTo(region, bare().setOnOutage(OutageMode.LOAD)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> settings.resolve(region, bare()).with(Map.of("ttl", "1h")));
    assertThat(
            Implied.loadsInOutage(
                region, settings("caches." + region + ".protection=full").applyTo(region, bare())))
        .isFalse();
  }

  /** What a framework passes to createCache. */
  static RedCacheConfiguration<Object, Object> bare() {
    return new RedCacheConfiguration<>(new MutableConfiguration<>());
  }

  /** Each source is a list of {@code key=value} words without their prefix. */
  static Settings settings(String... strongestFirst) {
    return new Settings(
        Arrays.stream(strongestFirst).map(SettingsTest::source).toList(), new Properties());
  }

  private static Source source(String words) {
    Properties properties = new Properties();
    for (String word : words.split("\\s+", -1)) {
      String[] pair = word.split("=", 2);
      properties.setProperty("redcache." + pair[0], pair[1]);
    }
    return new Source("a test", properties);
  }
}

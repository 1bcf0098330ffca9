package io.redcache.contract.features;

import static io.redcache.RefreshMode.ADAPTIVE;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.Caches;
import io.redcache.testing.ContractFixture;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Settings that cannot both hold fail when the cache is created. */
class ContradictionTest extends ContractFixture {
  private static final Duration SECOND = ofSeconds(1);

  static Stream<Arguments> contradictions() {
    return Stream.of(
        arguments("OFF", "maxStale", in(OFF).setMaxStale(SECOND)),
        arguments("OFF", "staleOnError", in(OFF).setStaleOnError(SECOND)),
        arguments("OFF", "backgroundRefresh", in(OFF).setBackgroundRefresh(true)),
        arguments("OFF", "softTimeout", in(OFF).setSoftTimeout(SECOND)),
        arguments("OFF", "maxConcurrentRefreshes", in(OFF).setMaxConcurrentRefreshes(1)),
        arguments("idleTimeout", "maxStale", in(RED).setIdleTimeout(SECOND).setMaxStale(SECOND)),
        arguments(
            "idleTimeout", "lifetimeJitter", in(RED).setIdleTimeout(SECOND).setLifetimeJitter(0.1)),
        arguments("maximumSize", "maximumBytes", in(RED).setMaximumSize(1).setMaximumBytes(1)),
        arguments(
            "maximumBytes",
            "maximumWeight",
            in(RED).setMaximumBytes(1).setMaximumWeight(1, (key, value) -> 1)),
        arguments("ADAPTIVE", "dropThreshold", in(ADAPTIVE).setDropThreshold(0.75)),
        arguments(
            "softTimeout", "hardTimeout", in(RED).setSoftTimeout(SECOND).setHardTimeout(SECOND)),
        arguments(
            "staleOnError", "maxStale", in(RED).setStaleOnError(SECOND).setMaxStale(ofSeconds(2))));
  }

  static Stream<RedCacheConfiguration<?, ?>> nearMisses() {
    return Stream.of(
        in(OFF)
            .setMaxStale(Duration.ZERO)
            .setStaleOnError(Duration.ZERO)
            .setBackgroundRefresh(false),
        in(OFF).setHardTimeout(SECOND).setColdKeyWait(SECOND).setNegativeTimeToLive(SECOND),
        in(RED).setSoftTimeout(SECOND).setHardTimeout(SECOND.plusNanos(1)),
        in(RED).setStaleOnError(SECOND).setMaxStale(SECOND),
        in(RED).setStaleOnError(Duration.ZERO).setMaxStale(SECOND));
  }

  @ParameterizedTest(name = "{0} and {1}")
  @MethodSource("contradictions")
  void theErrorNamesTheCacheAndBothSettings(
      String first, String second, RedCacheConfiguration<?, ?> configuration) {
    String name = Caches.uniqueName();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> caches.manager().createCache(name, configuration))
        .withMessageContainingAll(name, first, second);

    assertThat(caches.manager().getCacheNames()).isEmpty();
    assertThat(caches.manager().createCache(name, in(RED)).isClosed()).isFalse();
  }

  @ParameterizedTest
  @MethodSource("nearMisses")
  void settingsThatCanBothHoldAreAccepted(RedCacheConfiguration<?, ?> configuration) {
    assertThat(caches.create(configuration).isClosed()).isFalse();
  }

  private static RedCacheConfiguration<String, String> in(RefreshMode mode) {
    return new RedCacheConfiguration<String, String>().setRefreshMode(mode);
  }
}

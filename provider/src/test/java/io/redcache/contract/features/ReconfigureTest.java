package io.redcache.contract.features;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redcache.KeyInspection;
import io.redcache.Protection;
import io.redcache.internal.jcache.FrameworkCache;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Read;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Settings that change while a cache runs. */
class ReconfigureTest extends ContractFixture {

  @ParameterizedTest
  @MethodSource("reads")
  void aNewLifetimeAppliesToLaterWritesAndLoads(Read how) {
    open(config(RED), how);
    cache.put("earlier", OLD);

    cache.reconfigure(Map.of("ttl", "10s"));

    assertThat(read()).isEqualTo(NEW);
    assertExpiresAt(10);
    assertThat(cache.containsKey("earlier")).isTrue();
  }

  @Test
  void aLifetimeCanBeLiftedAndGivenAgain() {
    open(fixedDeadline(RED));

    cache.reconfigure(Map.of("ttl", "none"));
    cache.put(KEY, OLD);
    clock.moveTo(500);
    assertThat(cache.get(KEY)).isEqualTo(OLD);

    cache.reconfigure(Map.of("ttl", "5s"));
    cache.put(KEY, NEW);
    assertExpiresAt(505);
  }

  @ParameterizedTest
  @MethodSource("reads")
  void offStopsEarlyMissesOfStoredEntriesAtOnce(Read how) {
    openDue(config(RED), how);

    cache.reconfigure(Map.of("mode", "off"));

    assertThat(read()).isEqualTo(OLD);
    assertThat(statistics().getEarlyMisses()).isZero();
  }

  @Test
  void offStopsStaleValuesOfStoredEntriesAtOnce() {
    openDue(config(BUSY_LOCK));
    assertThat(getElsewhere()).isNull();
    assertThat(getElsewhere()).isEqualTo(OLD);

    cache.reconfigure(Map.of("mode", "off"));

    assertThat(getElsewhere()).isNull();
  }

  @Test
  void fullProtectionGivesWayToOff() {
    open(config(RED).setProtection(Protection.FULL));

    assertThat(cache.unwrap(FrameworkCache.class).isFullyProtected()).isTrue();

    cache.reconfigure(Map.of("mode", "off"));

    assertThat(cache.unwrap(FrameworkCache.class).isFullyProtected()).isFalse();
    assertThat(cache.get(KEY)).isNull();
    assertThat(elsewhere(() -> cache.remove(KEY))).isFalse();
    cache.put(KEY, NEW);
    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void aNewModeAndStaleBoundShapeLaterEntries() {
    openAged(config(OFF), 0);

    cache.reconfigure(Map.of("mode", "busy-lock", "max-stale", "20s"));

    cache.put(KEY, OLD);
    clock.moveTo(110);
    assertThat(getElsewhere()).isNull();
    assertThat(getElsewhere()).isEqualTo(OLD);
    clock.moveTo(120);
    assertThat(getElsewhere()).isNull();
  }

  @Test
  void aNewThresholdAndErrorBoundShapeLaterEntries() {
    openAged(config(RED), Read.LOADER, 0);

    cache.reconfigure(Map.of("threshold", "10%", "stale-on-error", "1m"));

    cache.put(KEY, OLD);
    clock.moveTo(20);
    assertThat(cache.inspect(KEY).phase()).isEqualTo(KeyInspection.Phase.WINDOW);
    clock.moveTo(150);
    assertThat(
            cache.get(
                KEY,
                key -> {
                  throw new IllegalStateException("The backend is down");
                }))
        .isEqualTo(OLD);
  }

  @ParameterizedTest
  @CsvSource({
    "max-stale, soon, with a unit",
    "time-to-live, 1s, did you mean ttl?",
    "hard-timeout, 1s, only these can change",
    "mode, off, contradicts maxStale",
    "stale-on-error, 1s, shorter than maxStale"
  })
  void oneBadChangeRefusesThemAll(String key, String value, String advice) {
    open(config(RED).setMaxStale(ofSeconds(5)));
    var before = cache.inspect().settings();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> cache.reconfigure(Map.of("ttl", "10s", key, value)))
        .withMessageContainingAll(cache.getName(), advice);

    assertThat(cache.inspect().settings()).isEqualTo(before);
    cache.put(KEY, OLD);
    assertExpiresAt(100);
  }

  @Test
  void aLocalSizeLimitCanBeSetAndLifted() {
    assumeTrue(isLocal());
    open(config(RED));
    Runnable fill = () -> IntStream.range(0, 50).forEach(i -> cache.put("key " + i, OLD));
    fill.run();

    cache.reconfigure(Map.of("max-size", "10"));
    assertThat(cache.estimatedSize()).isEqualTo(10);

    cache.reconfigure(Map.of("max-size", "none"));
    fill.run();
    assertThat(cache.estimatedSize()).isEqualTo(50);
  }

  @Test
  void aSharedStoreRefusesANewSizeLimitAndSoTheWholeChange() {
    assumeFalse(isLocal());
    open(config(RED));

    assertThatExceptionOfType(UnsupportedOperationException.class)
        .isThrownBy(() -> cache.reconfigure(Map.of("ttl", "10s", "max-size", "10")))
        .withMessageContainingAll(cache.getName(), "size limit");

    cache.put(KEY, OLD);
    assertExpiresAt(100);
  }
}

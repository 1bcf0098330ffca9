package io.redcache.contract.features;

import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntryPolicy;
import io.redcache.EntrySettings;
import io.redcache.RefreshMode;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Entries of one cache with thresholds, lifetimes and stale bounds of their own. */
class EntryPolicyTest extends ContractFixture {
  private static final EntrySettings DEFAULTS = EntrySettings.defaults();

  @Test
  void eachEntryHasItsOwnThreshold() {
    var settings =
        Map.of("site", DEFAULTS.withDropThreshold(0.5), "login", DEFAULTS.withDropThreshold(1));
    open(config(RED).setEntryPolicy((key, value) -> settings.getOrDefault(key, DEFAULTS)));
    Set<String> keys = Set.of("site", "login", "page");
    keys.forEach(key -> cache.put(key, OLD));

    clock.moveTo(51);
    assertThat(elsewhere(() -> cache.getAll(keys))).containsOnlyKeys("login", "page");
    clock.moveToJustBefore(100);
    assertThat(elsewhere(() -> cache.getAll(keys))).containsOnlyKeys("login");
  }

  @ParameterizedTest
  @MethodSource("updates")
  void anEntrysLifetimeStartsWithEachWriteInPlaceOfThePolicys(Operation update) {
    openAged(
        fixedDeadline(RED)
            .setEntryPolicy(
                (key, value) ->
                    value.equals(OLD) ? DEFAULTS : DEFAULTS.withTimeToLive(ofSeconds(500))),
        10);

    update.on(cache, KEY);

    assertExpiresAt(510);
  }

  @ParameterizedTest
  @MethodSource("reads")
  void itIsAskedOnceForEachWriteOrLoadAndProtectsAnEternalCache(Read how) {
    List<String> asked = new CopyOnWriteArrayList<>();
    EntryPolicy<String, String> policy =
        (key, value) -> {
          asked.add(key + "=" + value);
          return DEFAULTS.withTimeToLive(ofSeconds(100));
        };
    openDue(config(RED).setExpiryPolicyFactory(null).setEntryPolicy(policy), how);

    assertThat(read()).isEqualTo(NEW);
    assertThat(read()).isEqualTo(NEW);

    assertThat(asked).containsExactly(KEY + "=" + OLD, KEY + "=" + NEW);
    assertExpiresAt(180);
  }

  @ParameterizedTest
  @MethodSource("electingModes")
  void anEntrysStaleBoundHoldsEvenWhileLoadsFail(RefreshMode mode) {
    var settings = DEFAULTS.withMaxStale(ofSeconds(10));
    var configuration = config(mode).setStaleOnError(ofHours(1));
    openAged(configuration.setEntryPolicy((key, value) -> settings), Read.LOADER, 109);
    assertThat(getElsewhere()).isNull();
    assertThat(read()).isEqualTo(OLD);
    source.fails();

    clock.moveTo(110);

    assertReadFails();
  }

  @Test
  void offIgnoresAnEntrysThresholdAndStaleBound() {
    var settings = DEFAULTS.withDropThreshold(0).withMaxStale(ofHours(1));
    openAged(config(OFF).setEntryPolicy((key, value) -> settings), 99);

    assertThat(getElsewhere()).isEqualTo(OLD);
    clock.moveTo(100);
    assertThat(getElsewhere()).isNull();
    assertThat(getElsewhere()).isNull();
  }

  @Test
  void anUpdateThatKeepsTheDeadlineTakesTheNewValuesThreshold() {
    openAged(
        fixedDeadline(RED)
            .setEntryPolicy(
                (key, value) -> DEFAULTS.withDropThreshold(value.equals(OLD) ? 0.5 : 1)),
        10);
    cache.put(KEY, WRITTEN);

    clock.moveTo(99);

    assertThat(getElsewhere()).isEqualTo(WRITTEN);
    assertExpiresAt(100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ifItThrowsOrAnswersNullTheCachesSettingsApply(boolean answersNull) {
    openDue(
        config(RED)
            .setEntryPolicy((key, value) -> answersNull ? null : DEFAULTS.withDropThreshold(2)));

    assertThat(getElsewhere()).isNull();
    assertLogged();
    assertExpiresAt(100);
  }
}

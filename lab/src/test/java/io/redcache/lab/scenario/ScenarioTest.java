package io.redcache.lab.scenario;

import static io.redcache.RefreshMode.ADAPTIVE;
import static io.redcache.RefreshMode.CLASSIC_RED;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.redcache.RefreshMode;
import io.redcache.lab.cache.QuietLog;
import io.redcache.lab.scenario.Simulation.Reading;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The scenarios at full size, and the manual's formulas, on the simulated clock. */
class ScenarioTest {
  /** One that the command does not use by default. */
  private static final long SEED = 42;

  @BeforeAll
  static void expectFailingLoads() {
    QuietLog.dropWarnings();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "COLD_KEY")
  void theTargetIsMet(Scenario scenario) {
    Verdict verdict = scenario.run(SEED);

    assertThat(verdict.met()).withFailMessage(verdict::toString).isTrue();
  }

  @Test
  void loadsPerRefreshFollowTheFormulaOfEachMode() {
    double rate = 1_000;
    double load = 0.1;
    double window = 0.5;
    World world = World.steady(1, 1_000, ofSeconds(2), ofMillis(100), 100);
    double independent =
        1 + load * Math.sqrt(Math.PI * rate / (2 * window)) + rate * load * load / (2 * window);

    assertThat(run(world, OFF).loadsPerRefresh()).isCloseTo(1 + rate * load, withinPercentage(5));
    assertThat(run(world, CLASSIC_RED).loadsPerRefresh())
        .isCloseTo(independent, withinPercentage(10));
    assertThat(run(world, RED).loadsPerRefresh()).isEqualTo(1);
  }

  @Test
  void adaptiveKeepsAKeyOfModestTrafficFromExpiring() {
    Outcome outcome = run(World.steady(1, 20, ofSeconds(60), ofMillis(50), 500), ADAPTIVE);

    assertThat(outcome.shareOnTime()).isGreaterThan(0.99);
    assertThat(outcome.lifetimeUsed()).isGreaterThan(0.95);
  }

  @Test
  void adaptiveNarrowsAgainOnceTheBackendRecovers() {
    long recovery = ofMinutes(10).toNanos();
    World world =
        new World(
            1,
            100,
            ofSeconds(60),
            ofMinutes(80),
            time -> (time < recovery ? ofSeconds(24) : ofMillis(600)).toNanos(),
            time -> false);

    Outcome later = run(world, ADAPTIVE).refreshesFrom(ofMinutes(60).toNanos());

    assertThat(later.lifetimeUsed()).isGreaterThan(0.9);
    assertThat(later.shareOnTime()).isEqualTo(1);
  }

  private static Outcome run(World world, RefreshMode mode) {
    return Simulation.run(world, Reading.GET_THEN_PUT, Lineup.in(mode), SEED);
  }
}

package io.redcache.lab.scenario;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.redcache.RefreshMode;
import io.redcache.lab.scenario.Lineup.Column;
import io.redcache.lab.scenario.Outcome.Refresh;
import io.redcache.lab.scenario.Simulation.Reading;
import java.time.Duration;
import java.util.List;

/** Load times that a fixed threshold does not suit. Readers use get-then-put. */
final class AdaptiveScenarios {
  private static final Duration JUMP_AT = ofMinutes(10);
  private static final int REFRESHES_TO_RECOVER = 3;

  private static final List<Column<Outcome>> COLUMNS =
      List.of(
          new Column<>("refreshes", "%,d", run -> run.refreshes.size()),
          new Column<>("loads per refresh", "%,.2f", Outcome::loadsPerRefresh),
          new Column<>("peak loads", "%,d", run -> run.peakLoads),
          new Column<>("hard misses", "%,d", run -> run.hardMisses),
          new Column<>("lifetime used", "%.1f%%", run -> 100 * run.lifetimeUsed()),
          new Column<>("done before expiry", "%.1f%%", run -> 100 * run.shareOnTime()));

  private AdaptiveScenarios() {}

  static Verdict slowPage(long seed) {
    Lineup<Outcome> runs = run(World.steady(1, 140, ofMinutes(10), ofSeconds(10), 100), seed);
    return new Verdict(
        "140 reads/s, a 10 s load, TTL 10 min, for 100 lifetimes.",
        () -> runs.table(COLUMNS),
        "no overlapping loads and no hard miss",
        runs.candidate().peakLoads == 1 && runs.candidate().hardMisses == 0);
  }

  static Verdict fastLoad(long seed) {
    Lineup<Outcome> runs = run(World.steady(1, 1_000, ofSeconds(60), ofMillis(50), 200), seed);
    Outcome adaptive = runs.candidate();
    return new Verdict(
        "1,000 reads/s, a 50 ms load, TTL 60 s, for 200 lifetimes.",
        () -> runs.table(COLUMNS),
        "at least 95% of the lifetime used, 1.0 loads per refresh, at least 99% done before expiry",
        adaptive.lifetimeUsed() >= 0.95
            && adaptive.loadsPerRefresh() < 1.05
            && adaptive.shareOnTime() >= 0.99);
  }

  static Verdict loadTimeJump(long seed) {
    Lineup<Outcome> runs = jump(seed);
    Outcome recovered = recovered(runs.candidate());
    return new Verdict(
        "100 reads/s, TTL 60 s. After 10 minutes the load goes from 0.6 s to 24 s, for 50 more.\n"
            + "The last three columns are from the third refresh after the jump onwards.",
        () ->
            runs.table(
                List.of(
                    new Column<>("refreshes since the jump", "%,d", run -> slow(run).size()),
                    new Column<>(
                        "late", "%,d", run -> slow(run).stream().filter(each -> each.late).count()),
                    new Column<>("loads in the first", "%,d", run -> slow(run).get(0).loads),
                    new Column<>(
                        "loads per refresh", "%,.2f", run -> recovered(run).loadsPerRefresh()),
                    new Column<>(
                        "lifetime used", "%.1f%%", run -> 100 * recovered(run).lifetimeUsed()),
                    new Column<>(
                        "done before expiry",
                        "%.1f%%",
                        run -> 100 * recovered(run).shareOnTime()))),
        "from the third refresh on, all end before expiry, with 1.0 loads and at least 40% of the"
            + " lifetime used",
        recovered.shareOnTime() == 1
            && recovered.loadsPerRefresh() == 1
            && recovered.lifetimeUsed() >= 0.4);
  }

  /** Loads go from 1% of the lifetime to 40%. */
  static Lineup<Outcome> jump(long seed) {
    return run(
        World.steady(1, 100, ofSeconds(60), ofMillis(600), 58).slowingTo(ofSeconds(24), JUMP_AT),
        seed);
  }

  private static List<Refresh> slow(Outcome run) {
    return run.refreshesFrom(JUMP_AT.toNanos()).refreshes;
  }

  private static Outcome recovered(Outcome run) {
    return run.refreshesFrom(slow(run).get(REFRESHES_TO_RECOVER - 1).start);
  }

  private static Lineup<Outcome> run(World world, long seed) {
    return Lineup.run(
        "ADAPTIVE",
        Lineup.in(RefreshMode.ADAPTIVE),
        settings -> Simulation.run(world, Reading.GET_THEN_PUT, settings, seed));
  }
}

package io.redcache.lab.scenario;

import static io.redcache.RefreshMode.RED;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.redcache.lab.scenario.Lineup.Column;
import io.redcache.lab.scenario.Simulation.Reading;
import java.util.List;

/** A backend that is slow, down, or asked for many keys at once. */
final class BackendScenarios {
  private static final Column<Outcome> REFRESHES =
      new Column<>("refreshes", "%,d", run -> run.refreshes.size());
  private static final Column<Outcome> WAITS =
      new Column<>("reads that waited", "%,d", run -> run.waits);
  private static final Column<Outcome> LOADS =
      new Column<>("loads per refresh", "%,.2f", Outcome::loadsPerRefresh);

  private BackendScenarios() {}

  static Verdict backgroundRefresh(long seed) {
    World world = World.steady(1, 5_000, ofSeconds(2), ofMillis(100), 100);
    Lineup<Outcome> runs =
        Lineup.run(
            "RED, background refresh",
            Lineup.in(RED).setBackgroundRefresh(true),
            settings -> Simulation.run(world, Reading.LOADING, settings, seed));
    return new Verdict(
        "5,000 loading reads/s, a 100 ms load, TTL 2 s, for 100 lifetimes.",
        () -> runs.table(List.of(REFRESHES, LOADS, WAITS)),
        "no read waits after the first load",
        runs.candidate().waits == 0 && runs.candidate().shareOnTime() == 1);
  }

  static Verdict outage(long seed) {
    // It begins as the window opens, so that the value's lifetime covers as little as it can.
    World world =
        World.steady(1, 1_000, ofSeconds(10), ofMillis(50), 9)
            .withOutage(ofMillis(7_500), ofSeconds(30));
    Lineup<Outcome> runs =
        Lineup.run(
            "RED, stale on error 2 min",
            Lineup.in(RED).setStaleOnError(ofMinutes(2)),
            settings -> Simulation.run(world, Reading.LOADING, settings, seed));
    Outcome stale = runs.candidate();
    return new Verdict(
        "1,000 loading reads/s, a 50 ms load, TTL 10 s. Loads fail for 30 s from when a refresh is due.",
        () ->
            runs.table(
                List.of(
                    new Column<>("errors seen by callers", "%,d", run -> run.errors),
                    new Column<>("probes during the outage", "%,d", run -> run.failedLoads),
                    WAITS,
                    new Column<>(
                        "seconds from recovery to a new value",
                        "%.1f",
                        run -> run.refreshes.get(0).endAge * world.ttl().toSeconds() - 37.5))),
        "no caller sees an error, and the backend gets at most 10 probes",
        stale.errors == 0 && stale.failedLoads > 0 && stale.failedLoads <= 10);
  }

  static Verdict manyKeys(long seed) {
    World world = World.steady(10_000, 10_000, ofSeconds(60), ofMillis(100), 2);
    Lineup<Outcome> runs =
        Lineup.run(
            "RED, jitter 0.2, cap 100",
            Lineup.in(RED).setLifetimeJitter(0.2).setMaxConcurrentRefreshes(100),
            settings -> Simulation.run(world, Reading.GET_THEN_PUT, settings, seed));
    return new Verdict(
        "10,000 keys written in one second, 10,000 reads/s among them, a 100 ms load, TTL 60 s.",
        () ->
            runs.table(
                List.of(
                    new Column<>("peak loads", "%,d", run -> run.peakLoads),
                    new Column<>("hard misses", "%,d", run -> run.hardMisses),
                    REFRESHES,
                    LOADS)),
        "peak loads at least 5 times lower than OFF",
        !runs.candidate().refreshes.isEmpty()
            && runs.candidate().peakLoads * 5 <= runs.off().peakLoads);
  }
}

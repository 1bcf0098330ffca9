package io.redcache.lab.scenario;

import io.redcache.lab.cache.QuietLog;
import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Runs the scenarios and draws the charts of the modes. It fails if a target is missed. */
public final class Scenarios implements Program {
  private final List<Scenario> scenarios;
  private final int seed;
  private final int seeds;
  private final Path out;

  Scenarios(Options options) {
    scenarios = options.choices("only", "all", List.of(Scenario.values()), "Scenarios to run");
    seed = options.integer("seed", 1, 0, 1_000_000_000, "Seed of the tables and charts");
    seeds =
        options.integer("seeds", 5, 1, 1_000, "Seeds, from that one up, that must meet a target");
    out = options.directory("out", "lab/target", "Where the charts go");
  }

  /** Runs the scenarios; {@code --help} lists the options. */
  public static void main(String[] args) throws Exception {
    Program.launch(args, Scenarios::new);
  }

  @Override
  public boolean run() throws IOException {
    QuietLog.dropWarnings();
    int met = 0;
    for (Scenario scenario : scenarios) {
      met += meetsTarget(scenario) ? 1 : 0;
    }
    MissChart.draw(seed).save(out, "miss-probability.svg");
    JumpChart.draw(AdaptiveScenarios.jump(seed)).save(out, "load-time-jump.svg");
    System.out.printf("%n%d of %d targets met.%n", met, scenarios.size());
    return met == scenarios.size();
  }

  private boolean meetsTarget(Scenario scenario) {
    System.out.printf("### %s%n%n", Options.nameOf(scenario));
    Verdict first = scenario.run(seed);
    System.out.print(first);
    List<Integer> missed =
        IntStream.range(seed, seed + seeds)
            .filter(each -> !(each == seed ? first : scenario.run(each)).met())
            .boxed()
            .toList();
    System.out.printf(
        "Result: %s%n%n",
        missed.isEmpty()
            ? "met with %d of %d seeds.".formatted(seeds, seeds)
            : "MISSED with the seeds " + missed + ".");
    return missed.isEmpty();
  }
}

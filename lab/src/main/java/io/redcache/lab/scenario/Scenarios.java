package io.redcache.lab.scenario;

import io.redcache.lab.cache.QuietLog;
import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs the scenarios and draws the charts of the modes. It fails if a target is missed. */
public final class Scenarios implements Program {
  private final List<Scenario> scenarios;
  private final int seed;
  private final Path out;

  Scenarios(Options options) {
    scenarios = options.choices("only", "all", List.of(Scenario.values()), "Scenarios to run");
    seed = options.integer("seed", 1, 0, Integer.MAX_VALUE, "Seed of arrivals and draws");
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
      System.out.printf("### %s%n%n", Options.nameOf(scenario));
      Verdict verdict = scenario.run(seed);
      System.out.println(verdict);
      met += verdict.met() ? 1 : 0;
    }
    MissChart.draw(seed).save(out, "miss-probability.svg");
    JumpChart.draw(AdaptiveScenarios.jump(seed)).save(out, "load-time-jump.svg");
    System.out.printf("%n%d of %d targets met.%n", met, scenarios.size());
    return met == scenarios.size();
  }
}

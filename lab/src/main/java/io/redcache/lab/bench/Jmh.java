package io.redcache.lab.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Runs JMH benchmarks side by side, each in fresh JVMs.
 *
 * @param time how long to warm up, and then how long to measure
 * @param forks the number of JVMs for each, of whose results the median counts
 */
record Jmh(Duration time, int forks) {
  static final int THREADS = 2;

  private static final int ITERATIONS = 6;

  /**
   * One benchmark's result.
   *
   * @param rate millions of operations a second over all threads, the median of the iterations
   * @param allocated bytes allocated for each operation
   */
  record Score(double rate, double allocated) {}

  /**
   * One benchmark with its parameters.
   *
   * @param label what to call it while it runs
   * @param type its class
   * @param method its method
   * @param threads how many run it
   * @param parameters its {@code @Param} fields
   */
  record Case(String label, Class<?> type, String method, int threads, Map<String, ?> parameters) {}

  /** The rivals take turns, one JVM at a time, so that a slow spell falls on them all. */
  <T> Map<T, Score> compare(List<T> rivals, Function<T, Case> caseOf) {
    Map<T, List<Score>> turns = new HashMap<>();
    for (int fork = 0; fork < forks; fork++) {
      for (T rival : rivals) {
        turns.computeIfAbsent(rival, first -> new ArrayList<>()).add(run(caseOf.apply(rival)));
      }
    }
    Map<T, Score> medians = new HashMap<>();
    turns.forEach(
        (rival, scores) ->
            medians.put(
                rival, new Score(median(scores, Score::rate), median(scores, Score::allocated))));
    return medians;
  }

  private static double median(List<Score> scores, ToDoubleFunction<Score> figure) {
    return new ListStatistics(scores.stream().mapToDouble(figure).toArray()).getPercentile(50);
  }

  private Score run(Case one) {
    TimeValue iteration = TimeValue.milliseconds(time.toMillis() / ITERATIONS);
    String heap = one.type() == LargeCache.class ? "3g" : "1g";
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(one.type().getName() + "." + one.method()) + "$")
            .threads(one.threads())
            .forks(1)
            .warmupIterations(ITERATIONS)
            .warmupTime(iteration)
            .measurementIterations(ITERATIONS)
            .measurementTime(iteration)
            .timeUnit(TimeUnit.MICROSECONDS)
            // Otherwise whoever allocates least is still paying for page faults after the warm-up.
            .jvmArgs("-Xms" + heap, "-Xmx" + heap, "-XX:+UseG1GC", "-XX:+AlwaysPreTouch")
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    if (one.type() == Reads.class) {
      // These paths are long, and are compiled again as each rare branch is first taken. A compiler
      // in the background would still be at work when timing starts.
      options.jvmArgsAppend("-Xbatch").warmupIterations(2 * ITERATIONS);
    }
    one.parameters().forEach((name, value) -> options.param(name, value.toString()));
    try {
      RunResult run = new Runner(options.build()).runSingle();
      var rates = run.getPrimaryResult().getStatistics();
      Result<?> allocation = run.getSecondaryResults().get("gc.alloc.rate.norm");
      Score score =
          new Score(
              rates.getPercentile(50), allocation == null ? Double.NaN : allocation.getScore());
      System.out.printf(
          "%-52s %8.2f million/s (%.2f to %.2f), %.1f bytes each%n",
          one.label(), score.rate(), rates.getMin(), rates.getMax(), score.allocated());
      return score;
    } catch (RunnerException e) {
      throw new IllegalStateException("JMH failed on '" + one.label() + "'", e);
    }
  }
}

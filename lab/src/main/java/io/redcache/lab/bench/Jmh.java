package io.redcache.lab.bench;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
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

/**
 * Runs one JMH benchmark at a time, each in fresh JVMs.
 *
 * @param time how long to warm up, and then how long to measure
 * @param forks the number of JVMs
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

  Score run(String label, Class<?> type, String method, int threads, Map<String, ?> parameters) {
    TimeValue iteration = TimeValue.milliseconds(time.toMillis() / ITERATIONS);
    String heap = type == LargeCache.class ? "3g" : "1g";
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(type.getName() + "." + method) + "$")
            .threads(threads)
            .forks(forks)
            .warmupIterations(ITERATIONS)
            .warmupTime(iteration)
            .measurementIterations(ITERATIONS)
            .measurementTime(iteration)
            .timeUnit(TimeUnit.MICROSECONDS)
            .jvmArgs("-Xms" + heap, "-Xmx" + heap, "-XX:+UseG1GC")
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    parameters.forEach((name, value) -> options.param(name, value.toString()));
    try {
      RunResult run = new Runner(options.build()).runSingle();
      var rates = run.getPrimaryResult().getStatistics();
      Result<?> allocation = run.getSecondaryResults().get("gc.alloc.rate.norm");
      Score score =
          new Score(
              rates.getPercentile(50), allocation == null ? Double.NaN : allocation.getScore());
      System.out.printf(
          "%-52s %8.2f million/s (%.2f to %.2f), %.1f bytes each%n",
          label, score.rate(), rates.getMin(), rates.getMax(), score.allocated());
      return score;
    } catch (RunnerException e) {
      throw new IllegalStateException("JMH failed on '" + label + "'", e);
    }
  }
}

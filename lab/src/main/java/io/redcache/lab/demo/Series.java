package io.redcache.lab.demo;

import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Table;
import io.redcache.lab.cli.UsageException;
import io.redcache.lab.load.Backend;
import io.redcache.lab.load.Contender;
import io.redcache.lab.load.Report;
import io.redcache.lab.load.Stampede;
import io.redcache.lab.load.Usage;
import io.redcache.lab.load.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.concurrent.ThreadFactory;

/**
 * Several caches that face the same stampede in turn, and make one table.
 *
 * @param usage how the application uses them
 * @param contenders the caches
 * @param lifetimes how long each run lasts
 */
record Series(Usage usage, List<Contender> contenders, int lifetimes) {
  /** Every request's due time and latency are kept in memory. */
  private static final long MOST_REQUESTS = 10_000_000;

  /** Refuses a workload that is too big, says how long the rest take, and warms up the JVM. */
  static void prepare(List<Series> all, Workload workload, ThreadFactory threads)
      throws InterruptedException {
    Duration total = Duration.ZERO;
    for (Series series : all) {
      Duration length = workload.lengthOf(series.lifetimes);
      long requests = length.toMillis() * workload.rate() / 1000;
      if (requests > MOST_REQUESTS) {
        throw new UsageException(
            "One run would make %,d requests, and the limit is %,d. Lower --rate, --ttl or --lifetimes."
                .formatted(requests, MOST_REQUESTS));
      }
      total = total.plus(length.multipliedBy(series.contenders.size()));
    }
    System.out.printf("%s.%nThis takes about %,d s.%n%n", workload, total.toSeconds() + 2);

    // Class loading and compilation would otherwise show as the first cache's latency.
    Workload brief =
        new Workload(8, 50_000, 1, Duration.ofMillis(40), Duration.ofMillis(2), Backend.NO_POOL);
    for (Series series : all) {
      for (Contender contender : series.contenders) {
        Stampede.run(contender, series.usage, brief, 2, threads);
      }
    }
  }

  /** Runs each cache, with a line of progress for each. */
  List<Report> run(Workload workload, ThreadFactory threads) throws InterruptedException {
    List<Report> reports = new ArrayList<>();
    for (Contender contender : contenders) {
      System.out.printf("%-14s %-21s ... ", Options.nameOf(usage), contender.label());
      System.out.flush();
      Report report = Stampede.run(contender, usage, workload, lifetimes, threads);
      System.out.printf(
          "%,d reads, %,d loads%n", report.traffic().latencies().length, report.loads().size());
      reports.add(report);
    }
    return reports;
  }

  void print(List<Report> reports) {
    Table table =
        new Table(
            "cache",
            "refreshes",
            usage == Usage.NO_WRITE_BACK ? "loads until renewed" : "loads per refresh",
            "peak loads",
            "delayed per refresh",
            "stale reads",
            "p50 ms",
            "p99 ms",
            "max ms");
    StringBuilder notes = new StringBuilder();
    for (Report report : reports) {
      IntSummaryStatistics loads = report.loadsPerRefresh();
      table.row(
          report.contender().label(),
          loads.getCount(),
          loads.getCount() == 0 ? "-" : describe(loads),
          report.peakLoads(),
          "%.1f".formatted(report.delayedPerRefresh()),
          report.staleReads(),
          "%.2f".formatted(report.traffic().percentile(0.5) / 1e6),
          "%.2f".formatted(report.traffic().percentile(0.99) / 1e6),
          "%.0f".formatted(report.traffic().percentile(1) / 1e6));
      if (report.traffic().unanswered() > 0) {
        notes.append(
            "%n%s fell so far behind that %,d requests were given up on. Its latencies are lower bounds.%n"
                .formatted(report.contender().label(), report.traffic().unanswered()));
      }
    }
    if (usage == Usage.NO_WRITE_BACK) {
      notes.append(
          "%nOne thread drops all that it loads: when it is elected, and when its next read misses too.%n"
              .formatted());
    }
    System.out.printf("%n### %s%n%n%s%s", title(), table, notes);
  }

  private String describe(IntSummaryStatistics loads) {
    return usage == Usage.NO_WRITE_BACK
        ? Integer.toString(loads.getMax())
        : "%.1f".formatted(loads.getAverage());
  }

  private String title() {
    return switch (usage) {
      case GET_THEN_PUT -> "Get-then-put";
      case READ_THROUGH -> "Read-through";
      case NO_WRITE_BACK -> "The first refresher never writes back";
    };
  }
}

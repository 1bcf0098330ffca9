package io.redcache.lab.demo;

import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import io.redcache.lab.cli.Table;
import io.redcache.lab.cli.UsageException;
import io.redcache.lab.load.Backend;
import io.redcache.lab.load.Contender;
import io.redcache.lab.load.Report;
import io.redcache.lab.load.Usage;
import io.redcache.lab.load.Workload;
import java.util.List;
import java.util.concurrent.ThreadFactory;

/** Checks that thousands of virtual threads on a hot key make one load per refresh. */
public final class VirtualThreads implements Program {
  private static final int FIRST_JDK = 21;

  private final Workload workload;
  private final List<Series> plan;

  VirtualThreads(Options options) {
    workload =
        new Workload(
            options.integer("threads", 10_000, 1, 100_000, "Virtual threads"),
            options.integer("rate", 20_000, 1, 200_000, "Reads a second"),
            1,
            options.duration("ttl", "2s", "50ms", "10m", "Lifetime of the entry"),
            options.duration("load", "100ms", "1ms", "1m", "Time that a load takes"),
            Backend.NO_POOL);
    int lifetimes = options.integer("lifetimes", 3, 1, 1_000, "Length of each run");
    List<Contender> caches =
        options.choices(
            "caches",
            "off,red,busy-lock,adaptive",
            List.of(Contender.values()),
            "Caches to compare");
    plan =
        List.of(
            new Series(Usage.GET_THEN_PUT, caches, lifetimes),
            new Series(Usage.READ_THROUGH, caches, lifetimes));
  }

  /** Runs the check; {@code --help} lists the options. */
  public static void main(String[] args) throws Exception {
    Program.launch(args, VirtualThreads::new);
  }

  @Override
  public boolean run() throws InterruptedException, ReflectiveOperationException {
    ThreadFactory threads = virtualThreads();
    Series.prepare(plan, workload, threads);
    boolean met = true;
    for (Series series : plan) {
      List<Report> reports = series.run(workload, threads);
      series.print(reports);
      System.out.println();
      met &=
          reports.stream()
              .filter(report -> report.contender().elects())
              .allMatch(report -> report.loadsPerRefresh().getMax() == 1);
    }
    System.out.println(
        "Target: one load per refresh in each mode that elects: " + Table.verdict(met));
    return met;
  }

  /** By reflection, because the source level is 17. */
  private static ThreadFactory virtualThreads() throws ReflectiveOperationException {
    int jdk = Runtime.version().feature();
    if (jdk < FIRST_JDK) {
      throw new UsageException(
          "Virtual threads need JDK %d or newer, and this is JDK %d. Set JAVA_HOME to a newer one."
              .formatted(FIRST_JDK, jdk));
    }
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    return (ThreadFactory)
        Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }
}

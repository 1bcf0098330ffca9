package io.redcache.lab.demo;

import static io.redcache.lab.load.Contender.BUSY_LOCK;
import static io.redcache.lab.load.Contender.CAFFEINE;
import static io.redcache.lab.load.Contender.RED;

import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import io.redcache.lab.load.Backend;
import io.redcache.lab.load.Contender;
import io.redcache.lab.load.Report;
import io.redcache.lab.load.Usage;
import io.redcache.lab.load.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a real stampede against Caffeine's provider and each of RedCache's modes. */
public final class Demo implements Program {
  private static final int SIDE_TABLE_LIFETIMES = 2;

  private final Workload workload;
  private final List<Series> plan = new ArrayList<>();
  private final Path out;

  Demo(Options options) {
    workload =
        new Workload(
            options.integer("threads", 200, 1, 2_000, "Threads that serve requests"),
            options.integer("rate", 5_000, 1, 200_000, "Reads a second"),
            options.integer("keys", 1, 1, 100_000, "Hot keys"),
            options.duration("ttl", "2s", "50ms", "10m", "Lifetime of an entry"),
            options.duration("load", "100ms", "1ms", "1m", "Time that a load takes"),
            options.integer(
                "pool",
                Backend.NO_POOL,
                0,
                10_000,
                "Backend connections, 0 for no limit (for a collapse, try 10 with --keys=20)"));
    int lifetimes = options.integer("lifetimes", 3, 1, 1_000, "Length of a get-then-put run");
    List<Contender> caches =
        options.choices("caches", "all", List.of(Contender.values()), "Caches to compare");
    for (Usage usage : options.choices("cases", "all", List.of(Usage.values()), "Tables to make")) {
      // To keep to a minute, the side tables are short and leave out caches that were not named.
      plan.add(
          usage == Usage.GET_THEN_PUT
              ? new Series(usage, caches, lifetimes)
              : new Series(
                  usage,
                  caches.size() < Contender.values().length ? caches : usualCaches(usage),
                  Math.max(SIDE_TABLE_LIFETIMES, lifetimes - 1)));
    }
    out = options.directory("out", "lab/target", "Where the chart goes");
  }

  /** Runs the demo; {@code --help} lists the options. */
  public static void main(String[] args) throws Exception {
    Program.launch(args, Demo::new);
  }

  @Override
  public boolean run() throws InterruptedException, IOException {
    Series.prepare(plan, workload, Thread::new);
    List<List<Report>> results = new ArrayList<>();
    for (Series series : plan) {
      results.add(series.run(workload, Thread::new));
    }
    for (int i = 0; i < plan.size(); i++) {
      plan.get(i).print(results.get(i));
    }
    System.out.printf(
        "%nLatency runs from a request's due time. A delayed request took over half a load time.%n"
            + "A stale read was given a value past its expiry.%n%n");
    Series first = plan.get(0);
    LoadChart.draw(
            results.get(0),
            workload.lengthOf(first.lifetimes()).toNanos(),
            workload + ", " + Options.nameOf(first.usage()))
        .save(out, workload.pool() == Backend.NO_POOL ? "stampede.svg" : "collapse.svg");
    return true;
  }

  private static List<Contender> usualCaches(Usage usage) {
    return usage == Usage.READ_THROUGH
        ? List.of(CAFFEINE, RED, BUSY_LOCK)
        : List.of(RED, BUSY_LOCK);
  }
}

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
import java.util.concurrent.ExecutionException;

/** Runs a real stampede against Caffeine's provider and each of RedCache's modes. */
public final class Demo implements Program {
  private static final int SIDE_TABLE_LIFETIMES = 2;

  /** The timeline, and a table for the {@link Usage} of each other name. */
  private enum Case {
    TIMELINE,
    GET_THEN_PUT,
    READ_THROUGH,
    NO_WRITE_BACK
  }

  private final Workload workload;
  private final boolean drawsTimeline;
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
    List<Case> cases = options.choices("cases", "all", List.of(Case.values()), "Tables to make");
    drawsTimeline = cases.contains(Case.TIMELINE);
    for (Case table : cases.stream().filter(one -> one != Case.TIMELINE).toList()) {
      Usage usage = Usage.valueOf(table.name());
      // To keep to a minute, the side tables are short and leave out caches that were not named.
      plan.add(
          usage == Usage.GET_THEN_PUT
              ? new Series(usage, caches, lifetimes)
              : new Series(
                  usage,
                  caches.size() < Contender.values().length ? caches : usualCaches(usage),
                  Math.max(SIDE_TABLE_LIFETIMES, lifetimes - 1)));
    }
    out = options.directory("out", "lab/target", "Where the charts go");
  }

  /** Runs the demo; {@code --help} lists the options. */
  public static void main(String[] args) throws Exception {
    Program.launch(args, Demo::new);
  }

  @Override
  public boolean run() throws InterruptedException, IOException, ExecutionException {
    if (drawsTimeline) {
      System.out.printf(
          "A deploy, an eviction, a slowdown and a failure. This takes %d s.%n", Timeline.SECONDS);
      Timeline timeline = new Timeline();
      timeline.print();
      System.out.println();
      timeline.draw().save(out, "timeline.svg");
      System.out.println();
    }
    if (!plan.isEmpty()) {
      compareRefreshes();
    }
    return true;
  }

  private void compareRefreshes() throws InterruptedException, IOException {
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
  }

  private static List<Contender> usualCaches(Usage usage) {
    return usage == Usage.READ_THROUGH
        ? List.of(CAFFEINE, RED, BUSY_LOCK)
        : List.of(RED, BUSY_LOCK);
  }
}

package io.redcache.lab.soak;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.redcache.RedCacheStatistics;
import io.redcache.lab.cache.Heap;
import io.redcache.lab.cache.QuietLog;
import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import io.redcache.lab.cli.Table;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAdder;

/** Runs mixed work for a long time, and fails unless the heap and the thread count stay flat. */
public final class Soak implements Program {
  private static final int WORKERS = 8;
  private static final int SAMPLES = 20;

  private final Duration duration;
  private final int rate;
  private final LongAdder operations = new LongAdder();
  private final List<Double> megabytes = new ArrayList<>();
  private final List<Double> threads = new ArrayList<>();

  private Soak(Options options) {
    duration = options.duration("duration", "10m", "1m", "24h", "How long to run");
    rate = options.integer("rate", 20_000, 1_000, 50_000, "Operations a second");
  }

  /** Runs the soak; {@code --help} lists the options. */
  public static void main(String[] args) throws Exception {
    Program.launch(args, Soak::new);
  }

  @Override
  public boolean run() throws InterruptedException, ExecutionException {
    QuietLog.dropWarnings();
    System.out.printf(
        "%,d operations a second for %,d s, in a heap of %d MB.%n%n",
        rate, duration.toSeconds(), Runtime.getRuntime().maxMemory() >> 20);
    ScheduledExecutorService pool = Executors.newScheduledThreadPool(WORKERS + 1);
    try (Mixture mixture = new Mixture()) {
      try {
        watch(mixture, start(mixture, pool));
      } finally {
        pool.shutdown();
      }
      return judge(mixture, pool.awaitTermination(30, SECONDS));
    }
  }

  /** The pace is fixed, because the number of live entries follows it. */
  private List<Future<?>> start(Mixture mixture, ScheduledExecutorService pool) {
    int batch = 10;
    Runnable work =
        () -> {
          for (int i = 0; i < batch; i++) {
            mixture.step();
          }
          operations.add(batch);
        };
    List<Future<?>> tasks = new ArrayList<>();
    for (int worker = 0; worker < WORKERS; worker++) {
      long period = SECONDS.toNanos(WORKERS) * batch / rate;
      tasks.add(pool.scheduleAtFixedRate(work, 0, period, NANOSECONDS));
    }
    tasks.add(pool.scheduleWithFixedDelay(mixture::churn, 0, 100, MILLISECONDS));
    return tasks;
  }

  private void watch(Mixture mixture, List<Future<?>> tasks)
      throws InterruptedException, ExecutionException {
    System.out.println("| seconds |    operations | entries | live heap MB | threads |");
    System.out.println("|---------|---------------|---------|--------------|---------|");
    long start = System.nanoTime();
    for (int sample = 1; sample <= SAMPLES; sample++) {
      Duration elapsed = duration.multipliedBy(sample).dividedBy(SAMPLES);
      NANOSECONDS.sleep(start + elapsed.toNanos() - System.nanoTime());
      for (Future<?> task : tasks) {
        if (task.isDone()) {
          // A periodic task ends only by throwing, and this rethrows.
          task.get();
        }
      }
      double heap = Heap.liveBytes() / 1e6;
      int count = ManagementFactory.getThreadMXBean().getThreadCount();
      megabytes.add(heap);
      threads.add((double) count);
      System.out.printf(
          "| %7d | %,13d | %,7d | %12.1f | %7d |%n",
          elapsed.toSeconds(), operations.sum(), mixture.entries(), heap, count);
    }
  }

  private boolean judge(Mixture mixture, boolean workersEnded) {
    Table table = new Table("check", "measured", "result");
    List<Boolean> checks =
        List.of(
            flat(table, "Live heap in MB rose by at most a tenth", Trend.of(megabytes)),
            flat(table, "Threads rose by at most a tenth", Trend.of(threads)),
            check(table, "No operation hung", workersEnded ? "none" : "some", workersEnded),
            occurred(table, "Failed loads", mixture.total(RedCacheStatistics::getFailedLoads)),
            occurred(table, "Hard timeouts", mixture.total(RedCacheStatistics::getHardTimeouts)),
            occurred(table, "Expired leases", mixture.total(RedCacheStatistics::getExpiredLeases)),
            occurred(table, "Evictions", mixture.total(RedCacheStatistics::getEvictions)),
            occurred(table, "Listener calls", mixture.events()));
    System.out.printf("%n%s", table);
    return !checks.contains(false);
  }

  private static boolean flat(Table table, String name, Trend trend) {
    return check(
        table, name, "%.1f to %.1f".formatted(trend.early(), trend.late()), trend.isFlat());
  }

  private static boolean occurred(Table table, String name, long count) {
    return check(table, name + " occurred", "%,d".formatted(count), count > 0);
  }

  private static boolean check(Table table, String name, String measured, boolean holds) {
    table.row(name, measured, Table.verdict(holds));
    return holds;
  }
}

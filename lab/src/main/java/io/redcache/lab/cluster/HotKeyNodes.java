package io.redcache.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redcache.lab.cli.Table;
import io.redcache.lab.load.Backend;
import io.redcache.lab.load.Traffic;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Scanner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import javax.cache.Cache;

/** Three application JVMs that read one key with get-then-put, through {@code javax.cache} only. */
public final class HotKeyNodes implements AutoCloseable {
  /** What the hot key's cache must be given. */
  public static final Duration LIFETIME = Duration.ofSeconds(2);

  private static final String KEY = "home";
  private static final String READY = "ready";
  private static final String LOADS = "loads:";
  private static final Duration LOAD_TIME = Duration.ofMillis(100);
  private static final Duration WARM_UP = Duration.ofSeconds(4);
  private static final int APPLICATIONS = 3;
  private static final int THREADS = 67;

  /** The most that still rounds to 1.0. */
  private static final double TARGET = 1.05;

  private final List<Child> applications = new ArrayList<>();
  private final int rate;
  private final Duration length;

  /**
   * Starts the JVMs.
   *
   * @param command their flags, their main class, which calls {@link #obey}, and its arguments
   */
  public HotKeyNodes(int rate, Duration length, String... command) throws IOException {
    this.rate = rate;
    this.length = length;
    System.out.println("Starting " + APPLICATIONS + " applications");
    while (applications.size() < APPLICATIONS) {
      applications.add(new Child(System.getProperty("java.class.path"), command));
    }
    for (Child application : applications) {
      application.readAfter(READY);
    }
  }

  /**
   * The work of one application. For each line {@code vendor rate millis} it serves that traffic,
   * and reports when its loads began, on the host's clock.
   */
  public static void obey(Function<String, Cache<String, String>> cacheOfVendor)
      throws IOException, InterruptedException {
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    System.out.println(READY);
    for (String order; (order = orders.readLine()) != null; ) {
      String[] words = order.split(" ", -1);
      serve(
          cacheOfVendor.apply(words[0]),
          Integer.parseInt(words[1]),
          Duration.ofMillis(Long.parseLong(words[2])));
    }
  }

  /** Adds the row of loads for each refresh, and says whether ours meets its target. */
  public <V extends Enum<V>> boolean compare(
      V ours, V theirs, Function<V, Cache<String, String>> caches, Table table) throws IOException {
    double our = loadsPerRefresh(ours.name(), caches.apply(ours));
    double their = loadsPerRefresh(theirs.name(), caches.apply(theirs));
    table.row(
        "loads per refresh",
        "%.2f".formatted(our),
        "%.2f".formatted(their),
        "",
        "1.0",
        Table.verdict(our < TARGET));
    return our < TARGET;
  }

  @Override
  public void close() {
    applications.forEach(Child::close);
  }

  private double loadsPerRefresh(String vendor, Cache<String, String> cache) throws IOException {
    order(vendor, WARM_UP);
    cache.put(KEY, "page"); // The run is of refreshes, so the key must not start cold.
    List<Long> starts = order(vendor, length);
    Collections.sort(starts);
    int refreshes = 0;
    long refreshBegan = 0;
    for (long start : starts) {
      // No entry is refreshed in the first half of its lifetime, so nearer loads are one refresh.
      if (start - refreshBegan > LIFETIME.toMillis() / 2) {
        refreshes++;
        refreshBegan = start;
      }
    }
    System.out.printf("%s: %d loads in %d refreshes%n", vendor, starts.size(), refreshes);
    return (double) starts.size() / refreshes;
  }

  private List<Long> order(String vendor, Duration time) throws IOException {
    for (Child application : applications) {
      application.tell(vendor + " " + rate / APPLICATIONS + " " + time.toMillis());
    }
    List<Long> starts = new ArrayList<>();
    for (Child application : applications) {
      new Scanner(application.readAfter(LOADS)).tokens().map(Long::valueOf).forEach(starts::add);
    }
    return starts;
  }

  private static void serve(Cache<String, String> cache, int rate, Duration length)
      throws InterruptedException {
    Backend backend = new Backend(LOAD_TIME, Backend.NO_POOL);
    Queue<String> starts = new ConcurrentLinkedQueue<>();
    Runnable request =
        () -> {
          if (cache.get(KEY) == null) {
            starts.add(Long.toString(System.currentTimeMillis()));
            backend.load(0, false);
            cache.put(KEY, "page");
          }
        };
    new Traffic(rate, length, LOAD_TIME.multipliedBy(5), backend::isIdle)
        .run(THREADS, Thread::new, () -> {}, request);
    System.out.println(LOADS + String.join(" ", starts));
  }
}

package io.redcache.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redcache.lab.load.Backend;
import io.redcache.lab.load.Traffic;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.cache.Cache;

/**
 * One application JVM of the hot-key run. For each line {@code provider rate millis} it serves that
 * traffic with get-then-put, and reports when its loads began, on the host's clock.
 */
public final class Application {
  static final String READY = "ready";
  static final String LOADS = "loads:";

  private static final int THREADS = 67;

  private Application() {}

  /** Takes the cluster's name and a member's address. */
  public static void main(String[] args) throws Exception {
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (Clients clients = new Clients(new Members.Address(args[0], args[1]))) {
      System.out.println(READY);
      for (String order; (order = orders.readLine()) != null; ) {
        String[] words = order.split(" ", -1);
        Cache<String, String> cache = HotKey.cache(clients, Clients.Vendor.valueOf(words[0]));
        serve(cache, Integer.parseInt(words[1]), Duration.ofMillis(Long.parseLong(words[2])));
      }
    }
  }

  private static void serve(Cache<String, String> cache, int rate, Duration length)
      throws InterruptedException {
    Backend backend = new Backend(HotKey.LOAD_TIME, Backend.NO_POOL);
    Queue<String> starts = new ConcurrentLinkedQueue<>();
    Runnable request =
        () -> {
          if (cache.get(HotKey.KEY) == null) {
            starts.add(Long.toString(System.currentTimeMillis()));
            backend.load(0, false);
            cache.put(HotKey.KEY, "page");
          }
        };
    new Traffic(rate, length, HotKey.LOAD_TIME.multipliedBy(5), backend::isIdle)
        .run(THREADS, Thread::new, () -> {}, request);
    System.out.println(LOADS + String.join(" ", starts));
  }
}

package io.redcache.lab.cluster;

import static io.redcache.lab.cluster.Clients.Vendor.HAZELCAST;
import static io.redcache.lab.cluster.Clients.Vendor.REDCACHE;

import io.redcache.lab.cli.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.cache.Cache;

/**
 * Operations a second from one client. The operations take short turns, so that whatever else the
 * machine does falls on all alike, and each figure is the median of its turns.
 */
record Rates(int threads, int rounds) {
  private static final Duration LIFETIME = Duration.ofHours(1);
  private static final Duration TURN = Duration.ofMillis(200);
  private static final int WARM_UP_ROUNDS = 30;
  private static final int BATCH = 20;
  private static final int NEAR_TARGET = 100;
  private static final String VALUE = "v".repeat(100);
  private static final List<String> KEYS =
      IntStream.range(0, 100).mapToObj(n -> "key-" + n).toList();

  private record Operation(Consumer<String> onKey, List<Double> rates) {
    Operation(Consumer<String> onKey) {
      this(onKey, new ArrayList<>());
    }

    double median() {
      return rates.stream().sorted().toList().get(rates.size() / 2);
    }
  }

  boolean measure(Clients clients, Table table) throws InterruptedException, ExecutionException {
    System.out.println("Measuring rates");
    Cache<String, String> ours = filled(clients.cache(REDCACHE, "rates", LIFETIME));
    Cache<String, String> theirs = filled(clients.cache(HAZELCAST, "rates", LIFETIME));
    Operation ourGet = hits(ours);
    Operation theirGet = hits(theirs);
    Operation ourPut = new Operation(key -> ours.put(key, VALUE));
    Operation theirPut = new Operation(key -> theirs.put(key, VALUE));
    Operation nearGet = hits(filled(clients.cache(REDCACHE, Clients.NEAR_CACHED, LIFETIME)));
    takeTurns(new ArrayList<>(List.of(ourGet, theirGet, ourPut, theirPut, nearGet)));

    RoundTrips trips = new RoundTrips();
    Cache<String, String> counted = clients.counted(trips, "rates", LIFETIME);
    List<Boolean> verdicts =
        List.of(
            beside(table, "get, a second", ourGet, theirGet),
            oneTrip(table, "get, round trips", trips.of(() -> counted.get(KEYS.get(0)))),
            beside(table, "put, a second", ourPut, theirPut),
            oneTrip(table, "put, round trips", trips.of(() -> counted.put(KEYS.get(0), VALUE))),
            near(table, nearGet, ourGet));
    counted.getCacheManager().close();
    return !verdicts.contains(false);
  }

  private void takeTurns(List<Operation> operations)
      throws InterruptedException, ExecutionException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
        Collections.reverse(operations);
        for (Operation operation : operations) {
          Callable<Double> turn = () -> turn(operation.onKey());
          double rate = 0;
          for (Future<Double> share : pool.invokeAll(Collections.nCopies(threads, turn))) {
            rate += share.get();
          }
          if (round >= 0) {
            operation.rates().add(rate);
          }
        }
      }
    } finally {
      pool.shutdownNow();
    }
  }

  private static double turn(Consumer<String> onKey) {
    long began = System.nanoTime();
    long elapsed;
    int done = 0;
    do {
      for (int i = 0; i < BATCH; i++) {
        onKey.accept(KEYS.get(done++ % KEYS.size()));
      }
      elapsed = System.nanoTime() - began;
    } while (elapsed < TURN.toNanos());
    return done * 1e9 / elapsed;
  }

  private static Operation hits(Cache<String, String> cache) {
    return new Operation(
        key -> {
          if (!VALUE.equals(cache.get(key))) {
            throw new IllegalStateException("A read that should hit did not");
          }
        });
  }

  private static Cache<String, String> filled(Cache<String, String> cache) {
    KEYS.forEach(key -> cache.put(key, VALUE));
    return cache;
  }

  private static boolean beside(Table table, String name, Operation ours, Operation theirs) {
    double ratio = ours.median() / theirs.median();
    table.row(
        name,
        rate(ours),
        rate(theirs),
        "%.2f".formatted(ratio),
        "ratio at least 1",
        Table.verdict(ratio >= 1));
    return ratio >= 1;
  }

  private static boolean oneTrip(Table table, String name, double trips) {
    table.row(name, "%.2f".formatted(trips), "", "", "1", Table.verdict(trips == 1));
    return trips == 1;
  }

  private static boolean near(Table table, Operation near, Operation remote) {
    double ratio = near.median() / remote.median();
    table.row(
        "near-cached get, a second",
        rate(near),
        "",
        "%.0f".formatted(ratio),
        NEAR_TARGET + " times our remote get",
        Table.verdict(ratio >= NEAR_TARGET));
    return ratio >= NEAR_TARGET;
  }

  private static String rate(Operation operation) {
    return "%,.0f".formatted(operation.median());
  }
}

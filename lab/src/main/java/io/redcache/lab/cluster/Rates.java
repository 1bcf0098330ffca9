package io.redcache.lab.cluster;

import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Table;
import io.redcache.lab.cluster.Clients.Vendor;
import io.redcache.lab.cluster.Turns.Rate;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.IntConsumer;
import javax.cache.Cache;

/** Operations a second from one client, beside Hazelcast's JCache on the same client. */
record Rates(List<Row> operations, int threads, int warmUpRounds, int rounds) {
  private static final Duration TURN = Duration.ofMillis(80);
  private static final int NEAR_TARGET = 100;
  private static final int NEAR_BATCH = 100;

  private record Pair(Rate ours, Rate theirs) {}

  boolean measure(Clients clients, Members.Kind kind, Table table)
      throws InterruptedException, ExecutionException {
    System.out.println("Measuring rates");
    Turns turns = new Turns(threads, TURN);
    Map<Row, Pair> pairs = new LinkedHashMap<>();
    for (Row operation : operations) {
      pairs.put(
          operation,
          new Pair(
              turns.add(1, call(clients, Vendor.REDCACHE, operation.name(), operation)),
              turns.add(1, call(clients, Vendor.HAZELCAST, operation.name(), operation))));
    }
    Pair get = pairs.get(Row.GET);
    Rate near =
        get == null
            ? null
            : turns.add(NEAR_BATCH, call(clients, Vendor.REDCACHE, Clients.NEAR_CACHED, Row.GET));
    turns.take(warmUpRounds, rounds);

    boolean met = true;
    for (Map.Entry<Row, Pair> row : pairs.entrySet()) {
      met &= beside(table, row.getKey().title(), row.getValue(), row.getKey().target(kind));
    }
    if (get != null && near != null) {
      double ratio = near.median() / get.ours().median();
      table.row(
          "near-cached get",
          near.toString(),
          "",
          "%.0f".formatted(ratio),
          NEAR_TARGET + " times our remote get",
          Table.verdict(ratio >= NEAR_TARGET));
      met &= ratio >= NEAR_TARGET;
    }
    for (Row operation : List.of(Row.GET, Row.PUT)) {
      met &= !operations.contains(operation) || takesOneTrip(clients, operation, table);
    }
    return met;
  }

  private IntConsumer call(Clients clients, Vendor vendor, String name, Row operation) {
    return operation.on(clients.cache(vendor, name, operation.configuration()), threads);
  }

  private static boolean beside(Table table, String title, Pair pair, double target) {
    double ratio = pair.ours().median() / pair.theirs().median();
    table.row(
        title,
        pair.ours().toString(),
        pair.theirs().toString(),
        "%.3f".formatted(ratio),
        "at least " + target,
        Table.verdict(ratio >= target));
    return ratio >= target;
  }

  private static boolean takesOneTrip(Clients clients, Row operation, Table table) {
    RoundTrips counter = new RoundTrips();
    Cache<String, String> cache = clients.counted(counter, "counted", operation.configuration());
    IntConsumer call = operation.on(cache, 1);
    double trips = counter.of(() -> call.accept(0));
    cache.getCacheManager().close();
    table.row(
        Options.nameOf(operation) + ", round trips",
        "%.2f".formatted(trips),
        "",
        "",
        "1",
        Table.verdict(trips == 1));
    return trips == 1;
  }
}

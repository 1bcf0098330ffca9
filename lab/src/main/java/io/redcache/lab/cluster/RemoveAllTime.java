package io.redcache.lab.cluster;

import io.redcache.lab.cli.Table;
import io.redcache.lab.cluster.Clients.Vendor;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import javax.cache.Cache;

/** RedCache's {@code removeAll()} of 10,000 entries beside its own {@code clear}. */
final class RemoveAllTime {
  private static final int ENTRIES = 10_000;

  /** Stock members can tell listeners of removals only one by one, so they have no target. */
  private static final int MOST_CLEARS = 3;

  private RemoveAllTime() {}

  static boolean measure(Clients clients, Members.Kind kind, Table table) {
    System.out.println("Measuring removeAll()");
    boolean stock = kind == Members.Kind.STOCK;
    Cache<String, String> cache =
        clients.cache(Vendor.REDCACHE, "emptied", Row.PUT.configuration());
    Map<String, String> entries =
        Row.entries(IntStream.range(0, ENTRIES).mapToObj(n -> "key-" + n));
    double[] removals = new double[stock ? 1 : 9];
    double[] clears = new double[removals.length];
    for (int round = 0; round < removals.length; round++) {
      removals[round] = millis(cache, entries, cache::removeAll);
      clears[round] = millis(cache, entries, cache::clear);
    }
    double ratio = median(removals) / median(clears);
    table.row(
        "removeAll() of 10,000, ms",
        "%.0f".formatted(median(removals)),
        "(our clear: %.0f)".formatted(median(clears)),
        "%.1f".formatted(ratio),
        stock ? "" : "at most " + MOST_CLEARS,
        stock ? "" : Table.verdict(ratio <= MOST_CLEARS));
    return stock || ratio <= MOST_CLEARS;
  }

  private static double millis(
      Cache<String, String> cache, Map<String, String> entries, Runnable emptying) {
    cache.putAll(entries);
    Row.check(cache.getAll(entries.keySet()).size() == ENTRIES);
    long began = System.nanoTime();
    emptying.run();
    long nanos = System.nanoTime() - began;
    Row.check(!cache.iterator().hasNext());
    return nanos / 1e6;
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}

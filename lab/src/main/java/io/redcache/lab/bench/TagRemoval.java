package io.redcache.lab.bench;

import io.redcache.EntrySettings;
import io.redcache.RedCache;
import io.redcache.lab.cache.Providers;
import io.redcache.lab.cli.Table;
import java.util.Arrays;
import java.util.List;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Times {@code removeTagged} for ten entries and for a million. One cache holds both, so that both
 * calls find the processor's caches alike.
 *
 * @param board takes the results
 */
record TagRemoval(Scoreboard board) {
  private static final int FEW = 10;
  private static final int MANY = 1_000_000;
  private static final int ROUNDS = 5;
  private static final int WARM_UPS = 200;

  /** One call is too short to time closely. A cost for each entry would be thousands of times. */
  private static final double SAME = 2;

  void measure() {
    ListStatistics few = new ListStatistics();
    ListStatistics many = new ListStatistics();
    Integer[] keys = Keys.distinct(FEW + MANY);
    for (int round = 0; round < ROUNDS; round++) {
      RedCache<Integer, Object> cache = fill(keys);
      for (int call = 0; call < WARM_UPS; call++) {
        micros(cache, "unused-" + call);
      }
      for (boolean large : List.of(round % 2 == 0, round % 2 != 0)) {
        (large ? many : few).addValue(micros(cache, large ? "many" : "few"));
      }
      if (Arrays.stream(keys).anyMatch(cache::containsKey)) {
        throw new IllegalStateException("An entry outlived its tag, so the measurement is void");
      }
      Providers.destroy(cache);
    }
    Table table = new Table("removeTagged", "microseconds");
    table.row("10 entries", "%.2f".formatted(few.getPercentile(50)));
    table.row("1,000,000 entries", "%.2f".formatted(many.getPercentile(50)));
    board.show(table);
    board.atMost(
        "removeTagged",
        "time for a million / for ten",
        many.getPercentile(50) / few.getPercentile(50),
        SAME);
  }

  private static RedCache<Integer, Object> fill(Integer[] keys) {
    RedCache<Integer, Object> cache =
        RedCache.of(Subject.REDCACHE.create(Spec.bounded(keys.length, Payload.REFERENCE)));
    EntrySettings few = EntrySettings.defaults().withTags("few");
    EntrySettings many = EntrySettings.defaults().withTags("many");
    for (int index = 0; index < keys.length; index++) {
      cache.put(keys[index], keys[index], index < FEW ? few : many);
    }
    if (!Arrays.stream(keys).allMatch(cache::containsKey)) {
      throw new IllegalStateException("An entry was lost, so the measurement is void");
    }
    return cache;
  }

  private static double micros(RedCache<?, ?> cache, String tag) {
    long started = System.nanoTime();
    cache.removeTagged(tag);
    return (System.nanoTime() - started) / 1e3;
  }
}

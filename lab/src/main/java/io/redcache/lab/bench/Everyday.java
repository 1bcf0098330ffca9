package io.redcache.lab.bench;

import static java.util.Objects.requireNonNull;

import io.redcache.lab.bench.Jmh.Case;
import io.redcache.lab.bench.Jmh.Score;
import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Table;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * RedCache beside Caffeine's own API, and the targets.
 *
 * @param jmh runs the benchmarks
 * @param board takes the results
 */
record Everyday(Jmh jmh, Scoreboard board) {
  private static final List<Rival> RIVALS = List.of(Rival.values());

  /** The new key of a miss, which is the benchmark's and not the cache's. */
  private static final int KEY_BYTES = 16;

  void rates(List<Work> works) {
    Table table = table("million reads/s");
    for (Work work : works) {
      Map<Rival, Score> scores = run(jmh, work, work.label, "read", Jmh.THREADS);
      ToDoubleFunction<Rival> rate = rival -> requireNonNull(scores.get(rival)).rate();
      row(table, work.label, "%.2f", rate);
      for (Rival ours : List.of(Rival.STANDARD, Rival.FULL)) {
        board.atLeast(
            work.label,
            Options.nameOf(ours) + " / Caffeine's own API",
            rate.applyAsDouble(ours) / rate.applyAsDouble(Rival.CAFFEINE),
            work.target);
      }
    }
    board.show(table);
  }

  void allocation() {
    Table table = table("bytes allocated");
    for (Work work : List.of(Work.EVICTING, Work.READ_THROUGH)) {
      String label = work == Work.EVICTING ? "A miss and its put" : "A load";
      Map<Rival, Score> scores = run(new Jmh(jmh.time(), 1), work, label, "miss", 1);
      row(table, label, "%.0f", rival -> requireNonNull(scores.get(rival)).allocated() - KEY_BYTES);
    }
    board.show(table);
  }

  private static Map<Rival, Score> run(
      Jmh jmh, Work work, String label, String method, int threads) {
    return jmh.compare(
        RIVALS,
        rival ->
            new Case(
                label + ": " + rival.label,
                Reads.class,
                method,
                threads,
                Map.of("rival", rival, "work", work)));
  }

  private static Table table(String unit) {
    return new Table(
        Stream.concat(Stream.of(unit), RIVALS.stream().map(rival -> rival.label))
            .toArray(String[]::new));
  }

  private static void row(
      Table table, String label, String format, ToDoubleFunction<Rival> figure) {
    table.row(
        Stream.concat(
                Stream.of(label),
                RIVALS.stream().map(rival -> format.formatted(figure.applyAsDouble(rival))))
            .toArray());
  }
}

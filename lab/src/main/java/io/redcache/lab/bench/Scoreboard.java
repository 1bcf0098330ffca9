package io.redcache.lab.bench;

import io.redcache.lab.cli.Table;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Collects the measurements, and judges the ratios between them against the targets. */
final class Scoreboard {
  private final Table figures =
      new Table(
          Stream.concat(Stream.of("measurement"), Arrays.stream(Subject.values()).map(s -> s.label))
              .toArray(String[]::new));
  private final Table targets =
      new Table("work", "ratio or figure", "measured", "target", "result");
  private final Set<Table> shown = new LinkedHashSet<>();
  private int met;
  private int judged;

  /** Adds a table that has columns of its own. */
  void show(Table table) {
    shown.add(table);
  }

  void show(String measurement, Figures row) {
    show(figures);
    figures.row(
        Stream.concat(
                Stream.of(measurement), Arrays.stream(Subject.values()).map(s -> format(row.of(s))))
            .toArray());
  }

  void atLeast(String work, String what, double measured, double target) {
    judge(work, what, measured, "at least ", target, measured >= target);
  }

  void atMost(String work, String what, double measured, double target) {
    judge(work, what, measured, "at most ", target, measured <= target);
  }

  void note(String work, String what, double measured) {
    if (!Double.isNaN(measured)) {
      targets.row(work, what, format(measured), "-", "-");
    }
  }

  @Override
  public String toString() {
    String tables = shown.stream().map(table -> table + "\n").collect(Collectors.joining());
    return "%s%s%n%d of %d targets met.".formatted(tables, targets, met, judged);
  }

  private void judge(
      String work, String what, double measured, String relation, double target, boolean holds) {
    if (Double.isNaN(measured)) {
      return;
    }
    judged++;
    met += holds ? 1 : 0;
    targets.row(work, what, format(measured), relation + format(target), Table.verdict(holds));
  }

  private static String format(double figure) {
    return Double.isNaN(figure) ? "-" : (Math.abs(figure) < 10 ? "%.2f" : "%.1f").formatted(figure);
  }
}

package io.redcache.lab.scenario;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.lab.cli.Table;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The result of a candidate, and the means to put fixed {@code RED} and {@code OFF} through the
 * same trial. Those two run each time they are asked for.
 *
 * @param <R> the type of a result
 * @param name what the candidate is called
 * @param candidate its result
 * @param trial gives the result of any settings
 */
record Lineup<R>(
    String name, R candidate, Function<RedCacheConfiguration<Integer, Long>, R> trial) {
  /**
   * A column of the table.
   *
   * @param <R> the type of a result
   * @param heading its heading
   * @param format how its figures are written
   * @param figure takes the figure from a result
   */
  record Column<R>(String heading, String format, Function<R, Number> figure) {}

  static RedCacheConfiguration<Integer, Long> in(RefreshMode mode) {
    return new RedCacheConfiguration<Integer, Long>().setRefreshMode(mode);
  }

  static <R> Lineup<R> run(
      String name,
      RedCacheConfiguration<Integer, Long> candidate,
      Function<RedCacheConfiguration<Integer, Long>, R> trial) {
    return new Lineup<>(name, trial.apply(candidate), trial);
  }

  R red() {
    return trial.apply(in(RefreshMode.RED));
  }

  R off() {
    return trial.apply(in(RefreshMode.OFF));
  }

  Table table(List<Column<R>> columns) {
    Table table =
        new Table(
            Stream.concat(Stream.of("cache"), columns.stream().map(Column::heading))
                .toArray(String[]::new));
    table.row(cells(name, candidate, columns));
    table.row(cells("RED", red(), columns));
    table.row(cells("OFF", off(), columns));
    return table;
  }

  private Object[] cells(String label, R result, List<Column<R>> columns) {
    return Stream.concat(
            Stream.of(label),
            columns.stream().map(column -> column.format.formatted(column.figure.apply(result))))
        .toArray();
  }
}

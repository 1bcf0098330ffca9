package io.redcache.lab.demo;

import io.redcache.Protection;
import io.redcache.lab.cache.Providers;
import io.redcache.lab.cache.QuietLog;
import io.redcache.lab.chart.Axis;
import io.redcache.lab.chart.Colour;
import io.redcache.lab.chart.Figure;
import io.redcache.lab.chart.Figure.Anchor;
import io.redcache.lab.chart.Plot;
import io.redcache.lab.cli.Table;
import io.redcache.lab.load.HotPage;
import io.redcache.lab.load.Observed;
import io.redcache.lab.load.Script;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.cache.Cache;

/** A deploy, an eviction, a slowdown and a failure, as Caffeine and RedCache meet them. */
final class Timeline {
  static final int SECONDS = 24;

  private static final int TOP = 112;
  private static final int LEFT = 210;
  private static final int STRIP = 120;
  private static final int PITCH = 170;

  /** A stretch of the run, from something that goes wrong until its effects have passed. */
  private record Phase(String name, String detail, int from, int to) {}

  private static final List<Phase> PHASES =
      List.of(
          new Phase("Deploy", "empty cache", 0, 4),
          new Phase("Eviction", "key removed", 4, 8),
          new Phase("Slowdown", "loads take 800 ms for 6 s", 8, 17),
          new Phase("Failure", "loads throw for 4 s", 17, SECONDS));

  private static final Script SCRIPT =
      new Script(
          Duration.ofSeconds(SECONDS),
          false,
          List.of(
              Script.Event.removal(4),
              Script.Event.change(8, backend -> backend.setLoadTime(Script.SLOW_LOAD_TIME)),
              Script.Event.change(14, backend -> backend.setLoadTime(Script.LOAD_TIME)),
              Script.Event.change(17, backend -> backend.setFailing(true)),
              Script.Event.change(21, backend -> backend.setFailing(false))));

  private record Row(String cache, String setting, Colour colour, Observed run) {}

  private final List<Row> rows;

  /** Runs both caches side by side, each with its own backend and threads. */
  Timeline() throws InterruptedException, ExecutionException {
    QuietLog.dropWarnings();
    Cache<String, Long> caffeine = Providers.create(Providers.caffeine(), HotPage.configuration());
    Cache<String, Long> redCache =
        Providers.create(Providers.redCache(), HotPage.configuration(Protection.FULL));
    Future<Observed> theirs = Script.inBackground(() -> SCRIPT.play(caffeine));
    Observed ours = SCRIPT.play(redCache);
    rows =
        List.of(
            new Row("Caffeine JCache", "", Colour.ORANGE, theirs.get()),
            new Row("RedCache", "protection=full", Colour.BLUE, ours));
    Providers.destroy(caffeine);
    Providers.destroy(redCache);
  }

  void print() {
    Table table = new Table("phase", "cache", "loads", "peak loads");
    for (Phase phase : PHASES) {
      for (Row row : rows) {
        Observed part = row.run().between(phase.from(), phase.to());
        table.row(
            phase.name(), row.cache(), "%,d".formatted(part.loads().size()), part.peakLoads());
      }
    }
    System.out.printf("%n### One bad day%n%n%s.%n%n%s", Script.NUMBERS, table);
  }

  Figure draw() {
    Figure figure =
        new Figure(
            "Loads in flight at the backend", Script.NUMBERS, TOP + rows.size() * PITCH + 28);
    int peak = rows.stream().mapToInt(row -> row.run().peakLoads()).max().orElseThrow();
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      int top = TOP + i * PITCH + 22;
      figure.heading(Figure.MARGIN, top + 40, row.colour(), row.cache());
      List<String> notes =
          Stream.of(
                  row.setting(),
                  "%,d loads".formatted(row.run().loads().size()),
                  "%d at once".formatted(row.run().peakLoads()),
                  "longest wait %.1f s".formatted(row.run().longestWait()))
              .filter(note -> !note.isEmpty())
              .toList();
      for (int line = 0; line < notes.size(); line++) {
        figure.text(Figure.MARGIN, top + 58 + 18 * line, Anchor.START, Colour.INK, notes.get(line));
      }
      Plot plot =
          new Plot(figure, LEFT, top, STRIP, new Axis(SECONDS, 4, " s"), Axis.upTo(peak, 2, ""));
      LoadChart.drawColumns(plot, row.run().concurrency(), SECONDS * 1_000_000_000L, row.colour());
      for (Phase phase : PHASES) {
        double x = plot.divide(phase.from());
        if (i == 0) {
          figure.heading(x, TOP - 26, Colour.INK, phase.name());
          figure.text(x, TOP - 9, Anchor.START, Colour.GREY, phase.detail());
        }
        figure.text(
            x,
            top - 6,
            Anchor.START,
            row.colour(),
            "%,d loads".formatted(row.run().between(phase.from(), phase.to()).loads().size()));
      }
      if (i == rows.size() - 1) {
        plot.scale("Time since the deploy");
      }
    }
    return figure;
  }
}

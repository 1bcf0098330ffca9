package io.redcache.lab.demo;

import io.redcache.lab.chart.Axis;
import io.redcache.lab.chart.Colour;
import io.redcache.lab.chart.Figure;
import io.redcache.lab.chart.Figure.Anchor;
import io.redcache.lab.chart.Plot;
import io.redcache.lab.chart.Plot.Point;
import io.redcache.lab.load.Report;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** Backend load over time: one strip for each cache, all on the same scales. */
final class LoadChart {
  private static final int TOP = 80;
  private static final int LEFT = 260;
  private static final int STRIP = 52;
  private static final int PITCH = 72;
  private static final int COLUMNS = 288;

  private LoadChart() {}

  static Figure draw(List<Report> reports, long lengthNanos, String subtitle) {
    long end = lengthNanos;
    int peak = 1;
    for (Report report : reports) {
      end = Math.max(end, report.loads().isEmpty() ? 0 : report.concurrency().lastKey());
      peak = Math.max(peak, report.peakLoads());
    }
    Figure figure =
        new Figure("Loads in flight at the backend", subtitle, TOP + reports.size() * PITCH + 36);
    Axis time = Axis.upTo(end / 1e9, 10, " s");
    for (int row = 0; row < reports.size(); row++) {
      Report report = reports.get(row);
      int top = TOP + row * PITCH;
      Colour colour = report.contender().elects() ? Colour.BLUE : Colour.ORANGE;
      figure.heading(Figure.MARGIN, top + 24, colour, report.contender().label());
      double loads = report.loadsPerRefresh().getAverage();
      figure.text(
          Figure.MARGIN,
          top + 42,
          Anchor.START,
          Colour.INK,
          "%.1f loads per refresh".formatted(loads));
      Plot plot = new Plot(figure, LEFT, top, STRIP, time, new Axis(peak, peak, ""));
      drawColumns(plot, report.concurrency(), end, colour);
      if (row == reports.size() - 1) {
        plot.scale(
            "Time since the cache was filled. Requests arrive for %.1f s."
                .formatted(lengthNanos / 1e9));
      }
    }
    return figure;
  }

  /** Each column shows its peak, so that no spike is averaged away. */
  static void drawColumns(
      Plot plot, NavigableMap<Long, Integer> concurrency, long end, Colour colour) {
    double width = (double) end / COLUMNS;
    for (int column = 0; column < COLUMNS; column++) {
      long from = (long) (column * width);
      long to = (long) ((column + 1) * width);
      Map.Entry<Long, Integer> before = concurrency.floorEntry(from);
      int peak =
          concurrency.subMap(from, to).values().stream()
              .reduce(before == null ? 0 : before.getValue(), Math::max);
      if (peak > 0) {
        plot.bar(new Point(from / 1e9, 0), new Point(to / 1e9, peak), colour);
      }
    }
  }
}

package io.redcache.lab.scenario;

import io.redcache.lab.chart.Axis;
import io.redcache.lab.chart.Colour;
import io.redcache.lab.chart.Figure;
import io.redcache.lab.chart.Figure.Anchor;
import io.redcache.lab.chart.Plot;
import io.redcache.lab.chart.Plot.Point;
import io.redcache.lab.scenario.Outcome.Refresh;

/** When each refresh begins and ends, before and after the load time jumps. */
final class JumpChart {
  private static final int MINUTES = 30;
  private static final double BAR_MINUTES = 0.3;

  private JumpChart() {}

  static Figure draw(Lineup<Outcome> runs) {
    Figure figure =
        new Figure(
            "Refreshes when the load time jumps from 1% to 40% of the lifetime",
            "Each bar spans the entry's age from the start of a refresh to its end. Orange ones end"
                + " after expiry.",
            490);
    panel(figure, 110, "RED", runs.red());
    panel(figure, 296, runs.name(), runs.candidate()).scale("Time; the load slows down at 10 min");
    return figure;
  }

  private static Plot panel(Figure figure, int top, String name, Outcome run) {
    figure.heading(Figure.MARGIN, top - 16, Colour.INK, name);
    Plot plot =
        new Plot(figure, 70, top, 138, new Axis(MINUTES + 1, 5, " min"), new Axis(150, 50, "%"));
    plot.rule(100, Colour.INK);
    plot.label(new Point(0.1, 106), Anchor.START, Colour.INK, "expiry");
    for (Refresh refresh : run.refreshes) {
      double minute = refresh.start / 60e9;
      if (minute < MINUTES) {
        plot.bar(
            new Point(minute, 100 * refresh.startAge),
            new Point(minute + BAR_MINUTES, 100 * refresh.endAge),
            refresh.late ? Colour.ORANGE : Colour.BLUE);
      }
    }
    return plot;
  }
}

package io.redcache.lab.chart;

import static java.util.stream.Collectors.joining;

import io.redcache.lab.chart.Figure.Anchor;
import java.util.List;
import java.util.Locale;

/** A pair of axes that reaches to a figure's right margin. Marks are placed in the axes' units. */
public final class Plot {
  /** Keeps one load visible on a scale of hundreds. */
  private static final double LEAST_BAR_PIXELS = 2;

  /**
   * A position on the axes.
   *
   * @param x along the horizontal one
   * @param y along the vertical one
   */
  public record Point(double x, double y) {}

  private final Figure figure;
  private final int left;
  private final int bottom;
  private final int height;
  private final Axis across;
  private final Axis up;

  /** Draws the grid and the vertical scale, in a box given in pixels. */
  public Plot(Figure figure, int left, int top, int height, Axis across, Axis up) {
    this.figure = figure;
    this.left = left;
    this.bottom = top + height;
    this.height = height;
    this.across = across;
    this.up = up;
    for (double tick : up.ticks()) {
      rule(tick, Colour.GRID);
      figure.text(left - 8, y(tick) + 4, Anchor.END, Colour.GREY, up.label(tick));
    }
  }

  /** Draws the horizontal scale, which takes 44 pixels below the plot. */
  public void scale(String caption) {
    for (double tick : across.ticks()) {
      figure.text(x(tick), bottom + 19, Anchor.MIDDLE, Colour.GREY, across.label(tick));
    }
    figure.text(x(across.max() / 2), bottom + 39, Anchor.MIDDLE, Colour.GREY, caption);
  }

  /** Draws a horizontal line across the plot. */
  public void rule(double level, Colour colour) {
    polyline(List.of(new Point(0, level), new Point(across.max(), level)), colour, 1);
  }

  /** Draws a vertical line across the plot, and returns its position in pixels. */
  public double divide(double at) {
    polyline(List.of(new Point(at, 0), new Point(at, up.max())), Colour.GRID, 1);
    return x(at);
  }

  /** Draws a series as a line. */
  public void line(List<Point> points, Colour colour) {
    polyline(points, colour, 2.5);
  }

  /** Fills the rectangle between a lower left corner and an upper right one. */
  public void bar(Point from, Point to, Colour colour) {
    double pixels = Math.max(LEAST_BAR_PIXELS, y(from.y()) - y(to.y()));
    figure.add(
        "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s' shape-rendering='crispEdges'/>",
        x(from.x()), y(from.y()) - pixels, x(to.x()) - x(from.x()), pixels, colour.hex);
  }

  /** Writes a text on the plot. */
  public void label(Point at, Anchor anchor, Colour colour, String text) {
    figure.text(x(at.x()), y(at.y()), anchor, colour, text);
  }

  private void polyline(List<Point> points, Colour colour, double width) {
    figure.add(
        "<polyline fill='none' stroke='%s' stroke-width='%.1f' stroke-linejoin='round' points='%s'/>",
        colour.hex,
        width,
        points.stream()
            .map(point -> String.format(Locale.ROOT, "%.1f,%.1f", x(point.x()), y(point.y())))
            .collect(joining(" ")));
  }

  private double x(double value) {
    return left + (Figure.WIDTH - Figure.MARGIN - left) * value / across.max();
  }

  private double y(double value) {
    return bottom - height * value / up.max();
  }
}

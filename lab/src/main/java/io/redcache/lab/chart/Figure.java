package io.redcache.lab.chart;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/**
 * An SVG image with a title. It brings its own background, so it reads the same on a light page and
 * a dark one.
 */
public final class Figure {
  /** The width of every figure, in pixels. */
  public static final int WIDTH = 860;

  /** The space kept free at each side. */
  public static final int MARGIN = 24;

  /** Which part of a text lies at its position. */
  public enum Anchor {
    START,
    MIDDLE,
    END
  }

  private final StringBuilder svg = new StringBuilder();

  /** Starts a figure whose heading takes the top 64 pixels. */
  public Figure(String title, String subtitle, int height) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
            + " role='img' font-family='Helvetica, Arial, sans-serif' font-size='13'>",
        WIDTH, height);
    add("<title>%s</title>", escape(title));
    add(
        "<rect x='.5' y='.5' width='%d' height='%d' rx='8' fill='#fff' stroke='%s'/>",
        WIDTH - 1, height - 1, Colour.GRID.hex);
    add(
        "<text x='%d' y='34' font-size='18' font-weight='bold' fill='%s'>%s</text>",
        MARGIN, Colour.INK.hex, escape(title));
    text(MARGIN, 55, Anchor.START, Colour.GREY, subtitle);
  }

  /** Writes a line of text at a position in pixels. */
  public void text(double x, double y, Anchor anchor, Colour colour, String text) {
    add(
        "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>%s</text>",
        x, y, anchor.name().toLowerCase(Locale.ROOT), colour.hex, escape(text));
  }

  /** Writes a line of bold text that starts at a position in pixels. */
  public void heading(double x, double y, Colour colour, String text) {
    add(
        "<text x='%.1f' y='%.1f' font-size='14' font-weight='bold' fill='%s'>%s</text>",
        x, y, colour.hex, escape(text));
  }

  /** Writes the image to a file, creating its directory, and says so. */
  public void save(Path directory, String name) throws IOException {
    Path file = Files.createDirectories(directory).resolve(name);
    Files.writeString(file, toString());
    System.out.println("Chart: " + file);
  }

  @Override
  public String toString() {
    return svg + "</svg>\n";
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}

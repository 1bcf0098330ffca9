package io.redcache.lab.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A Markdown table whose columns also line up in a terminal. */
public final class Table {
  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;

  /** Starts a table with these headings. */
  public Table(String... headings) {
    widths = new int[headings.length];
    row((Object[]) headings);
  }

  /** Adds a row with a cell for each heading. */
  public void row(Object... cells) {
    if (cells.length != widths.length) {
      throw new IllegalArgumentException(cells.length + " cells for " + widths.length + " columns");
    }
    List<String> row = Arrays.stream(cells).map(String::valueOf).toList();
    Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    rows.add(row);
  }

  /** {@return how every table says whether a target was met} */
  public static String verdict(boolean met) {
    return met ? "met" : "MISSED";
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < rows.size(); index++) {
      for (int column = 0; column < widths.length; column++) {
        String cell = rows.get(index).get(column);
        text.append("| ").append(cell).append(" ".repeat(widths[column] - cell.length() + 1));
      }
      text.append("|\n");
      if (index == 0) {
        Arrays.stream(widths).forEach(width -> text.append('|').append("-".repeat(width + 2)));
        text.append("|\n");
      }
    }
    return text.toString();
  }
}

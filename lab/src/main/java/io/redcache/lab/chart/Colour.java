package io.redcache.lab.chart;

/** The palette. Its hues stay apart under the common kinds of colour blindness. */
public enum Colour {
  INK("#1f2328"),
  GREY("#59636e"),
  GRID("#d8dee4"),
  BLUE("#0b62c4"),
  ORANGE("#c8500a"),
  PURPLE("#9c3a96");

  final String hex;

  Colour(String hex) {
    this.hex = hex;
  }
}

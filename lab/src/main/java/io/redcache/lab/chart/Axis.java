package io.redcache.lab.chart;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A linear scale that starts at zero.
 *
 * @param max where it ends
 * @param step the distance between ticks
 * @param unit follows each tick's number
 */
public record Axis(double max, double step, String unit) {
  /** {@return an axis with at most so many intervals, each a round number long} */
  public static Axis upTo(double max, int intervals, String unit) {
    double least = max / intervals;
    double power = Math.pow(10, Math.floor(Math.log10(least)));
    double step = least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10;
    return new Axis(max, step * power, unit);
  }

  List<Double> ticks() {
    return IntStream.rangeClosed(0, (int) (max / step + 1e-9)).mapToObj(i -> i * step).toList();
  }

  String label(double tick) {
    return new BigDecimal(tick, new MathContext(6)).stripTrailingZeros().toPlainString() + unit;
  }
}

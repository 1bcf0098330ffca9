package io.redcache.lab.soak;

import java.util.List;

/**
 * The level of a series early and late in a run. Each is the median of a quarter of the samples:
 * the second, because pools fill during the first, and the last.
 *
 * @param early the level once warm
 * @param late the level at the end
 */
record Trend(double early, double late) {
  private static final double TOLERANCE = 1.1;

  static Trend of(List<Double> samples) {
    int quarter = samples.size() / 4;
    return new Trend(
        median(samples.subList(quarter, 2 * quarter)),
        median(samples.subList(samples.size() - quarter, samples.size())));
  }

  /** {@return whether the level rose by no more than a tenth} */
  boolean isFlat() {
    return late <= early * TOLERANCE;
  }

  private static double median(List<Double> samples) {
    return samples.stream().sorted().toList().get(samples.size() / 2);
  }
}

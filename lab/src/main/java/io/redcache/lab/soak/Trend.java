package io.redcache.lab.soak;

import java.util.Collections;
import java.util.List;

/**
 * The level of a series early and late in a run. Pools and bounded tables fill and empty all the
 * time, so a rise counts only above the top of that swing.
 *
 * @param early the peak of the second quarter of the samples, since pools fill during the first
 * @param late the median of the last quarter
 */
record Trend(double early, double late) {
  private static final double TOLERANCE = 1.1;

  static Trend of(List<Double> samples) {
    int quarter = samples.size() / 4;
    return new Trend(
        Collections.max(samples.subList(quarter, 2 * quarter)),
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

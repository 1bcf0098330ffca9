package io.redcache.lab.bench;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * One figure for each subject. A subject that was left out has NaN, and so has any ratio to it.
 *
 * @param values the figures that were measured
 */
record Figures(Map<Subject, Double> values) {
  static Figures measure(List<Subject> subjects, ToDoubleFunction<Subject> measurement) {
    Map<Subject, Double> values = new EnumMap<>(Subject.class);
    subjects.forEach(subject -> values.put(subject, measurement.applyAsDouble(subject)));
    return new Figures(values);
  }

  static <T> Figures from(Map<Subject, T> results, ToDoubleFunction<T> figure) {
    Map<Subject, Double> values = new EnumMap<>(Subject.class);
    results.forEach((subject, result) -> values.put(subject, figure.applyAsDouble(result)));
    return new Figures(values);
  }

  double of(Subject subject) {
    return values.getOrDefault(subject, Double.NaN);
  }

  double ours() {
    return of(Subject.REDCACHE);
  }

  /** {@return ours as a multiple of the higher peer's, which needs both peers} */
  double overBestPeer() {
    return ours() / Math.max(of(Subject.CAFFEINE), of(Subject.EHCACHE));
  }
}

package io.redcache.lab.bench;

import java.time.Duration;

/** Everyday work: skewed keys, a bound of 32,768, get-then-put and a lifetime of an hour. */
public enum Work {
  HITS("All hits", 2),
  STATISTICS("The same, with statistics", 2),
  SHORT_LIFETIME("A lifetime of 2 s", 1.2),
  IDLE_TIMEOUT("An idle timeout", 1.5),
  EVICTING("Four million keys", 1.5),
  READ_THROUGH("The same, read-through", 1.5);

  static final int BOUND = 1 << 15;

  final String label;

  /** The least multiple of Caffeine's rate. */
  final double target;

  Work(String label, double target) {
    this.label = label;
    this.target = target;
  }

  boolean evicts() {
    return this == EVICTING || this == READ_THROUGH;
  }

  int keys() {
    return evicts() ? 4_000_000 : BOUND / 2;
  }

  Duration lifetime() {
    return this == SHORT_LIFETIME ? Duration.ofSeconds(2) : Subject.LIFETIME;
  }
}

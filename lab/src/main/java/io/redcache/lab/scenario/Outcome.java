package io.redcache.lab.scenario;

import java.util.ArrayList;
import java.util.List;

/** What a simulation's readers and backend saw. None of it comes from the cache's own counters. */
final class Outcome {
  /** All the loads of a key from one write to the next. */
  static final class Refresh {
    /** When the first load began. */
    long start;

    /** The share of the lifetime that had passed by then: how much of it was used. */
    double startAge;

    /** The share of the lifetime that had passed when a new value was stored. */
    double endAge;

    /** Whether the old value had expired by then. */
    boolean late;

    int loads;
  }

  /** The refreshes that were completed, in order. */
  final List<Refresh> refreshes = new ArrayList<>();

  /** Reads that found no value, early misses aside. */
  long hardMisses;

  /** Reads that waited for a load, their own or another's. */
  long waits;

  /** Reads that ended in an exception. */
  long errors;

  long failedLoads;
  int peakLoads;

  double loadsPerRefresh() {
    return refreshes.stream().mapToInt(refresh -> refresh.loads).average().orElse(Double.NaN);
  }

  double lifetimeUsed() {
    return refreshes.stream()
        .mapToDouble(refresh -> Math.min(1, refresh.startAge))
        .average()
        .orElse(Double.NaN);
  }

  double shareOnTime() {
    return (double) refreshes.stream().filter(refresh -> !refresh.late).count() / refreshes.size();
  }

  /** {@return an outcome with only the refreshes that began at this time or later} */
  Outcome refreshesFrom(long time) {
    Outcome later = new Outcome();
    refreshes.stream().filter(refresh -> refresh.start >= time).forEach(later.refreshes::add);
    return later;
  }
}

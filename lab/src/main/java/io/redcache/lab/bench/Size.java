package io.redcache.lab.bench;

import io.redcache.lab.bench.Jmh.Case;
import io.redcache.lab.bench.Jmh.Score;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The cost of an entry, how costs change as entries grow in number, and their targets.
 *
 * @param jmh runs the benchmarks
 * @param board takes the results
 */
record Size(Jmh jmh, Scoreboard board) {
  private static final int MILLION = 1_000_000;
  private static final Duration IDLE_WATCH = Duration.ofSeconds(3);

  /** A hash table's share of an entry varies by a few bytes with how full it is. */
  private static final double FLAT = 1.1;

  /** Idle ticks take a fraction of this; visiting even 1% of the entries would take more. */
  private static final double IDLE_NOISE_MILLIS = 0.5;

  private record Costs(Figures nanos, Figures bytes, Figures idle) {}

  void heap(List<Subject> subjects, boolean bounded, double target) {
    String work = bounded ? "Heap per entry, bounded" : "Heap per entry, unbounded";
    Figures bytes =
        Figures.measure(
            subjects, subject -> weigh(subject, MILLION, bounded, Duration.ZERO).bytesPerEntry());
    board.show(work + ", bytes", bytes);
    board.atMost(work, "bytes", bytes.ours(), target);
  }

  void scale(List<Subject> subjects) {
    Figures single = nanosPerHit(subjects, 1);
    Costs small = costs(subjects, MILLION);
    Costs large = costs(subjects, 10 * MILLION);
    String work = "1 million to 10 million entries";
    board.atMost(work, "growth in bytes per entry", large.bytes.ours() / small.bytes.ours(), FLAT);
    judgeTime(work, small.nanos, large.nanos);
    judgeTime("1 entry to 10 million", single, large.nanos);
    board.atMost(
        work, "rise in idle ms/s", large.idle.ours() - small.idle.ours(), IDLE_NOISE_MILLIS);
  }

  private void judgeTime(String work, Figures from, Figures to) {
    double maps = to.of(Subject.MAP) / from.of(Subject.MAP);
    board.atMost(work, "growth in time / map's", to.ours() / from.ours() / maps, 1);
  }

  private Costs costs(List<Subject> subjects, int entries) {
    Figures nanos = nanosPerHit(subjects, entries);
    Map<Subject, Double> bytes = new EnumMap<>(Subject.class);
    Map<Subject, Double> idle = new EnumMap<>(Subject.class);
    for (Subject subject : subjects) {
      Footprint footprint = weigh(subject, entries, true, IDLE_WATCH);
      bytes.put(subject, footprint.bytesPerEntry());
      idle.put(subject, footprint.idleMillisPerSecond());
    }
    Costs costs = new Costs(nanos, new Figures(bytes), new Figures(idle));
    board.show(describe(entries) + ", bytes each", costs.bytes);
    board.show(describe(entries) + ", idle processor ms/s", costs.idle);
    return costs;
  }

  private Figures nanosPerHit(List<Subject> subjects, int entries) {
    Map<Subject, Score> scores =
        jmh.compare(
            subjects,
            subject ->
                new Case(
                    describe(entries) + ", hit: " + subject.label,
                    LargeCache.class,
                    "hit",
                    Jmh.THREADS,
                    Map.of("subject", subject, "entries", entries)));
    Figures nanos = Figures.from(scores, score -> Jmh.THREADS * 1e3 / score.rate());
    board.show(describe(entries) + ", ns per hit", nanos);
    return nanos;
  }

  private static Footprint weigh(Subject subject, int entries, boolean bounded, Duration watch) {
    Footprint footprint = Footprint.measure(subject, entries, bounded, watch);
    System.out.printf(
        "%-52s %8.1f bytes each%n",
        describe(entries) + (bounded ? ", bounded: " : ", unbounded: ") + subject.label,
        footprint.bytesPerEntry());
    return footprint;
  }

  private static String describe(int entries) {
    return entries == 1 ? "1 entry" : "%,d entries".formatted(entries);
  }
}

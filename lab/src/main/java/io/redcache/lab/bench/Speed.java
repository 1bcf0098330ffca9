package io.redcache.lab.bench;

import static java.util.Objects.requireNonNull;

import io.redcache.lab.bench.Jmh.Case;
import io.redcache.lab.bench.Jmh.Score;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The rates of single operations, and their targets.
 *
 * @param jmh runs the benchmarks
 * @param board takes the results
 */
record Speed(Jmh jmh, Scoreboard board) {
  /** The harness itself allocates a little in each iteration. */
  private static final double NO_ALLOCATION = 0.05;

  /** A lock or a contended write would make two threads no faster than one. */
  private static final double UNCONTENDED_SPEED_UP = 1.5;

  void hit(List<Subject> subjects) {
    String work = "Hit, by reference";
    Map<Subject, Score> scores = run(work, "hit", Payload.REFERENCE, false, subjects);
    Figures rates = showRates(work, scores);
    Figures bytes = Figures.from(scores, Score::allocated);
    board.show(work + ", bytes allocated", bytes);
    board.atLeast(work, "rate / map's", rates.ours() / rates.of(Subject.MAP), 0.5);
    judgeAgainstPeers(work, rates, 15);
    board.atMost(work, "bytes allocated", bytes.ours(), NO_ALLOCATION);
  }

  void hitWithStatistics(List<Subject> subjects) {
    String work = "Hit, statistics on";
    Figures rates = showRates(work, run(work, "hit", Payload.REFERENCE, true, subjects));
    judgeAgainstPeers(work, rates, 5);
  }

  void compare(String work, String method, Payload payload, double target, List<Subject> subjects) {
    Figures rates = showRates(work, run(work, method, payload, false, subjects));
    judgeAgainstPeers(work, rates, target);
  }

  void leasedKey() {
    String work = "Hit in the window, lease held";
    Function<Integer, String> label =
        threads -> work + (threads == 1 ? ", 1 thread" : ", 2 threads");
    Map<Integer, Score> scores =
        jmh.compare(
            List.of(1, 2),
            threads -> new Case(label.apply(threads), LeasedKey.class, "hit", threads, Map.of()));
    Figures one =
        showRates(label.apply(1), Map.of(Subject.REDCACHE, requireNonNull(scores.get(1))));
    Figures two =
        showRates(label.apply(2), Map.of(Subject.REDCACHE, requireNonNull(scores.get(2))));
    board.atLeast(work, "2 threads / 1", two.ours() / one.ours(), UNCONTENDED_SPEED_UP);
  }

  private void judgeAgainstPeers(String work, Figures rates, double target) {
    board.atLeast(work, "rate / faster peer's", rates.overBestPeer(), target);
    board.note(
        work,
        "rate / Caffeine's with native expiry",
        rates.ours() / rates.of(Subject.CAFFEINE_NATIVE));
  }

  private Map<Subject, Score> run(
      String work, String method, Payload payload, boolean statistics, List<Subject> subjects) {
    return jmh.compare(
        subjects,
        subject ->
            new Case(
                work + ": " + subject.label,
                Operations.class,
                method,
                Jmh.THREADS,
                Map.of("subject", subject, "payload", payload, "statistics", statistics)));
  }

  private Figures showRates(String work, Map<Subject, Score> scores) {
    Figures rates = Figures.from(scores, Score::rate);
    board.show(work + ", million/s", rates);
    return rates;
  }
}

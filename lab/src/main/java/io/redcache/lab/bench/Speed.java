package io.redcache.lab.bench;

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
    Figures bytes = Figures.measure(subjects, subject -> score(scores, subject).allocated());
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
    List<Integer> threadCounts = List.of(1, 2);
    Map<Integer, Score> scores =
        jmh.compare(
            threadCounts,
            threads -> new Case(label.apply(threads), LeasedKey.class, "hit", threads, Map.of()));
    for (int threads : threadCounts) {
      Figures rate = new Figures(Map.of(Subject.REDCACHE, score(scores, threads).rate()));
      board.show(label.apply(threads) + ", million/s", rate);
    }
    double speedUp = score(scores, 2).rate() / score(scores, 1).rate();
    board.atLeast(work, "2 threads / 1", speedUp, UNCONTENDED_SPEED_UP);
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
    Figures rates =
        Figures.measure(List.copyOf(scores.keySet()), subject -> score(scores, subject).rate());
    board.show(work + ", million/s", rates);
    return rates;
  }

  static <T> Score score(Map<T, Score> scores, T rival) {
    return scores.getOrDefault(rival, new Score(Double.NaN, Double.NaN));
  }
}

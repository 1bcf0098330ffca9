package io.redcache.lab.bench;

import io.redcache.lab.bench.Jmh.Score;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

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

  void leasedKey(List<Subject> subjects) {
    String work = "Hit in the window, lease held";
    Figures one = leasedKey(work + ", 1 thread", 1, subjects);
    Figures two = leasedKey(work + ", 2 threads", 2, subjects);
    board.atLeast(work, "2 threads / 1", two.ours() / one.ours(), UNCONTENDED_SPEED_UP);
  }

  private void judgeAgainstPeers(String work, Figures rates, double target) {
    board.atLeast(work, "rate / faster peer's", rates.overBestPeer(), target);
    board.note(
        work,
        "rate / Caffeine's with native expiry",
        rates.ours() / rates.of(Subject.CAFFEINE_NATIVE));
  }

  private Figures leasedKey(String work, int threads, List<Subject> subjects) {
    Figures rates =
        Figures.measure(
            subjects.stream().filter(Subject.REDCACHE::equals).toList(),
            subject -> jmh.run(work, LeasedKey.class, "hit", threads, Map.of()).rate());
    board.show(work + ", million/s", rates);
    return rates;
  }

  private Map<Subject, Score> run(
      String work, String method, Payload payload, boolean statistics, List<Subject> subjects) {
    Map<Subject, Score> scores = new EnumMap<>(Subject.class);
    for (Subject subject : subjects) {
      Map<String, ?> parameters =
          Map.of("subject", subject, "payload", payload, "statistics", statistics);
      scores.put(
          subject,
          jmh.run(work + ": " + subject.label, Operations.class, method, Jmh.THREADS, parameters));
    }
    return scores;
  }

  private Figures showRates(String work, Map<Subject, Score> scores) {
    Figures rates =
        Figures.measure(List.copyOf(scores.keySet()), subject -> score(scores, subject).rate());
    board.show(work + ", million/s", rates);
    return rates;
  }

  private static Score score(Map<Subject, Score> scores, Subject subject) {
    return scores.getOrDefault(subject, new Score(Double.NaN, Double.NaN));
  }
}

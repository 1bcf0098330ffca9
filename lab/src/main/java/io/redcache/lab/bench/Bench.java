package io.redcache.lab.bench;

import static io.redcache.lab.bench.Subject.CAFFEINE;
import static io.redcache.lab.bench.Subject.CAFFEINE_NATIVE;
import static io.redcache.lab.bench.Subject.EHCACHE;
import static io.redcache.lab.bench.Subject.MAP;

import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import java.util.List;

/**
 * Measures RedCache beside its peers, and ends with the ratios against the targets. A missed target
 * does not fail the command, because rates depend on the machine.
 */
public final class Bench implements Program {
  private enum Part {
    HIT,
    STATISTICS,
    UPDATE,
    MIX,
    STRING_HIT,
    STRING_PUT,
    OBJECT_HIT,
    OBJECT_PUT,
    WINDOW,
    HEAP,
    HIT_RATIO,
    SCALE
  }

  private final List<Part> parts;
  private final List<Subject> subjects;
  private final Scoreboard board = new Scoreboard();
  private final Jmh jmh;

  private Bench(Options options) {
    parts = options.choices("parts", "all", List.of(Part.values()), "What to measure");
    subjects = options.choices("subjects", "all", List.of(Subject.values()), "Whom to measure");
    jmh =
        new Jmh(
            options.duration(
                "time", "3s", "60ms", "5m", "Warm-up, and then measurement, of each rate"),
            options.integer("forks", 3, 1, 20, "JVMs for each rate"));
  }

  /** Runs the benchmarks; {@code --help} lists the options. */
  public static void main(String[] args) throws Exception {
    Program.launch(args, Bench::new);
  }

  @Override
  public boolean run() {
    System.out.printf(
        "JDK %s on %s %s, %d processors. Rates are for %d threads together.%n%n",
        Runtime.version(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors(),
        Jmh.THREADS);
    parts.forEach(this::measure);
    System.out.printf("%n%s%n", board);
    return true;
  }

  private void measure(Part part) {
    Speed speed = new Speed(jmh, board);
    Size size = new Size(jmh, board);
    List<Subject> caches = without(MAP);
    switch (part) {
      case HIT -> speed.hit(subjects);
      case STATISTICS -> speed.hitWithStatistics(caches);
      case UPDATE -> speed.compare("Update", "update", Payload.REFERENCE, 2, subjects);
      case MIX -> speed.compare("Mix of 75% reads", "mix", Payload.REFERENCE, 2, subjects);
      case STRING_HIT -> speed.compare("Hit, string by value", "hit", Payload.STRING, 1, caches);
      case STRING_PUT -> speed.compare("Put, string by value", "update", Payload.STRING, 1, caches);
      case OBJECT_HIT -> speed.compare("Hit, 1 KB by value", "hit", Payload.OBJECT, 1, caches);
      case OBJECT_PUT -> speed.compare("Put, 1 KB by value", "update", Payload.OBJECT, 1, caches);
      case WINDOW -> speed.leasedKey();
      case HEAP -> {
        size.heap(without(CAFFEINE_NATIVE), false, 88);
        size.heap(without(CAFFEINE_NATIVE, MAP), true, 96);
      }
      case HIT_RATIO ->
          List.of(Trace.values()).forEach(trace -> replay(trace, without(CAFFEINE_NATIVE, MAP)));
      // The targets compare with the map alone, and the peers would add minutes.
      case SCALE -> size.scale(without(CAFFEINE, CAFFEINE_NATIVE, EHCACHE));
    }
  }

  private void replay(Trace trace, List<Subject> caches) {
    String work = "Hit ratio, " + Options.nameOf(trace);
    Figures ratios =
        Figures.measure(
            caches,
            subject -> {
              double ratio = trace.hitRatio(subject);
              System.out.printf("%-52s %8.2f%%%n", work + ": " + subject.label, ratio);
              return ratio;
            });
    board.show(work + ", %", ratios);
    board.atLeast(work, "points over Caffeine", ratios.ours() - ratios.of(CAFFEINE), -1);
  }

  private List<Subject> without(Subject... excluded) {
    return subjects.stream().filter(subject -> !List.of(excluded).contains(subject)).toList();
  }
}

package io.redcache.lab.bench;

import static io.redcache.lab.bench.Subject.CAFFEINE;
import static io.redcache.lab.bench.Subject.CAFFEINE_NATIVE;
import static io.redcache.lab.bench.Subject.EHCACHE;
import static io.redcache.lab.bench.Subject.MAP;

import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import io.redcache.lab.cli.UsageException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Measures RedCache beside its peers, and ends with the ratios against the targets. A missed target
 * does not fail the command, because rates depend on the machine.
 */
public final class Bench implements Program {
  private enum Part {
    EVERYDAY,
    ALLOCATION,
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
    TRACES,
    TAGS,
    SCALE
  }

  private final List<Part> parts;
  private final List<Subject> subjects;
  private final List<Work> cases;
  private final Optional<Path> traces;
  private final Scoreboard board = new Scoreboard();
  private final Jmh jmh;

  private Bench(Options options) {
    parts = options.choices("parts", "all", List.of(Part.values()), "What to measure");
    subjects =
        options.choices(
            "subjects", "all", List.of(Subject.values()), "Whom to measure through JCache");
    cases =
        options.choices("cases", "all", List.of(Work.values()), "Which everyday work to measure");
    traces =
        options.existingDirectory(
            "traces", "Recorded traces, in files named like NAME_SIZE_SIZE.gz");
    if (traces.isEmpty() && parts.equals(List.of(Part.TRACES))) {
      throw new UsageException("--parts=traces needs a folder. Give it as --traces=FOLDER.");
    }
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
    HitRatios hitRatios = new HitRatios(without(CAFFEINE_NATIVE, MAP), board);
    switch (part) {
      case EVERYDAY -> new Everyday(jmh, board).rates(cases);
      case ALLOCATION -> new Everyday(jmh, board).allocation();
      case TAGS -> new TagRemoval(board).measure();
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
      case HIT_RATIO -> hitRatios.seeded();
      case TRACES -> traces.ifPresent(hitRatios::recorded);
      // The targets compare with the map alone, and the peers would add minutes.
      case SCALE -> size.scale(without(CAFFEINE, CAFFEINE_NATIVE, EHCACHE));
    }
  }

  private List<Subject> without(Subject... excluded) {
    return subjects.stream().filter(subject -> !List.of(excluded).contains(subject)).toList();
  }
}

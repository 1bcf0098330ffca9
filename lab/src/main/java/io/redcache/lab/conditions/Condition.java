package io.redcache.lab.conditions;

import io.redcache.Protection;
import io.redcache.lab.load.Backend;
import io.redcache.lab.load.HotPage;
import io.redcache.lab.load.Observed;
import io.redcache.lab.load.Readers;
import io.redcache.lab.load.Script;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import javax.cache.Cache;

/** The bad conditions, each with its target. */
enum Condition {
  COLD_START("Cold start", "at most 2 at once"),
  CROWDED_START("Cold start, each load adds 20 ms to the next", "at most 2 at once"),
  REMOVALS("The key is removed each second", "at most 14 loads"),
  SLOW_LOAD("A load takes 800 ms", "at most 2 at once, nothing past expiry"),
  SLOW_LOAD_UNSET("The same, with no setting", "only the first refresh is late"),
  FAILING("Loads throw for 4 s", "at most 60 loads, and 5 at once"),
  OVERTAKEN_PUT("A removal between a miss and its put", "the old value is not cached"),
  OUTAGE(
      "The store is frozen for 15 s",
      "no error, no read held, at most 20 loads, the removal made, the rest kept");

  private static final int SECONDS = 9;

  final String title;
  final String target;

  /**
   * What a cache did in a condition.
   *
   * @param text the figures
   * @param met whether they meet the target
   */
  record Result(String text, boolean met) {}

  Condition(String title, String target) {
    this.title = title;
    this.target = target;
  }

  Protection protection() {
    return this == SLOW_LOAD_UNSET ? Protection.STANDARD : Protection.FULL;
  }

  /** Takes the cache as another node or thread than the readers' sees it. */
  Result measure(Backend backend, Cache<String, Long> cache, List<? extends Readers> readers)
      throws Exception {
    return this == OVERTAKEN_PUT
        ? overtake(cache, readers.get(0))
        : judge(script().play(backend, cache, readers));
  }

  Result judge(Observed run) {
    int loads = run.loads().size();
    int peak = run.peakLoads();
    String text =
        "%,d loads, %d at once, longest wait %.1f s".formatted(loads, peak, run.longestWait());
    List<Boolean> lateness = run.lateness();
    // A cache that never loads again after its first page would meet any limit on loads.
    boolean refreshed = lateness.size() >= 2;
    // The duplicates of a first, late refresh are no evidence of a second.
    boolean loadsAgain = !run.between(SECONDS / 2, SECONDS).loads().isEmpty();
    return switch (this) {
      case REMOVALS -> new Result(text, refreshed && loads <= 14);
      case SLOW_LOAD ->
          new Result(
              text + ", %d past expiry".formatted(run.pagesServedPastExpiry()),
              refreshed && peak <= 2 && run.pagesServedPastExpiry() == 0);
      case SLOW_LOAD_UNSET ->
          new Result(
              "%,d loads, late refreshes: %d"
                  .formatted(loads, Collections.frequency(lateness, true)),
              loadsAgain && lateness.lastIndexOf(true) <= 0);
      case FAILING -> new Result(text, refreshed && loads <= 60 && peak <= 5);
      default -> new Result(text, refreshed && peak <= 2);
    };
  }

  private Script script() {
    List<Script.Event> events =
        switch (this) {
          case CROWDED_START ->
              List.of(
                  Script.Event.change(0, backend -> backend.setCrowding(Duration.ofMillis(20))));
          case REMOVALS -> IntStream.range(1, SECONDS).mapToObj(Script.Event::removal).toList();
          case SLOW_LOAD, SLOW_LOAD_UNSET ->
              List.of(
                  Script.Event.change(0, backend -> backend.setLoadTime(Script.SLOW_LOAD_TIME)));
          case FAILING ->
              List.of(
                  Script.Event.change(1, backend -> backend.setFailing(true)),
                  Script.Event.change(5, backend -> backend.setFailing(false)));
          default -> List.of();
        };
    return new Script(
        Duration.ofSeconds(SECONDS), this != COLD_START && this != CROWDED_START, events);
  }

  private static Result overtake(Cache<String, Long> cache, Readers reader) throws Exception {
    boolean missed = reader.misses();
    Script.inBackground(() -> cache.remove(HotPage.KEY)).get();
    reader.put();
    boolean cached = cache.containsKey(HotPage.KEY);
    return new Result(cached ? "the old value is cached" : "it is not cached", missed && !cached);
  }
}

package io.redcache.lab.conditions;

import io.redcache.lab.cache.Providers;
import io.redcache.lab.cache.QuietLog;
import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import io.redcache.lab.cli.Table;
import io.redcache.lab.cli.UsageException;
import io.redcache.lab.cluster.LoopbackRedis;
import io.redcache.lab.load.Backend;
import io.redcache.lab.load.HotPage;
import io.redcache.lab.load.Script;
import java.util.List;
import java.util.concurrent.Future;
import javax.cache.Cache;

/** {@code mvn -q -P conditions}: holds {@code protection=full} to its targets in bad conditions. */
public final class Conditions implements Program {
  private enum Place {
    LOCAL,
    SHARED
  }

  private final List<Condition> chosen;
  private final List<Place> places;
  private final List<SharedStore.Kind> stores;
  private final String redisServer;
  private final Table table = new Table("condition", "cache", "result", "target", "verdict");
  private boolean allMet = true;

  Conditions(Options options) {
    chosen = options.choices("only", "all", List.of(Condition.values()), "Conditions to run");
    places =
        options.choices("where", "all", List.of(Place.values()), "In one JVM, or across three");
    stores =
        options.choices(
            "store", "hazelcast", List.of(SharedStore.Kind.values()), "What the three share");
    redisServer = LoopbackRedis.program(options);
    if (!places.contains(Place.SHARED) && chosen.equals(List.of(Condition.OUTAGE))) {
      throw new UsageException("The local store has no outages. Leave out --where=local.");
    }
  }

  /** Runs the conditions; {@code --help} lists the options. */
  public static void main(String[] args) throws Exception {
    Program.launch(args, Conditions::new);
  }

  @Override
  public boolean run() throws Exception {
    QuietLog.dropWarnings();
    System.out.printf("%s.%n%n", Script.NUMBERS);
    List<Condition> ofBackend =
        chosen.stream().filter(condition -> condition != Condition.OUTAGE).toList();
    if (places.contains(Place.LOCAL)) {
      for (Condition condition : ofBackend) {
        runLocally(condition);
      }
    }
    if (places.contains(Place.SHARED)) {
      for (SharedStore.Kind kind : stores) {
        runOn(kind, ofBackend);
      }
    }
    System.out.printf("%n%s%n", table);
    return allMet;
  }

  /** Side by side, each with its own backend and threads, which mostly sleep. */
  private void runLocally(Condition condition) throws Exception {
    Cache<String, Long> caffeine = Providers.create(Providers.caffeine(), HotPage.configuration());
    Cache<String, Long> redCache =
        Providers.create(Providers.redCache(), HotPage.configuration(condition.protection()));
    Future<Condition.Result> theirs =
        Script.inBackground(() -> measureAndDestroy(condition, caffeine));
    Condition.Result ours = measureAndDestroy(condition, redCache);
    table.row(condition.title, "Caffeine", theirs.get().text(), "", "");
    report(condition, "RedCache, local", ours);
  }

  private void runOn(SharedStore.Kind kind, List<Condition> ofBackend) throws Exception {
    String name = Options.nameOf(kind);
    System.out.println("Starting " + name + " on 127.0.0.1");
    try (SharedStore store =
        kind == SharedStore.Kind.REDIS ? SharedStore.redis(redisServer) : SharedStore.hazelcast()) {
      if (!ofBackend.isEmpty()) {
        try (ThreeJvms jvms = new ThreeJvms(store)) {
          for (Condition condition : ofBackend) {
            report(condition, "RedCache, 3 JVMs, " + name, jvms.measure(condition));
          }
        }
      }
      if (chosen.contains(Condition.OUTAGE)) {
        report(Condition.OUTAGE, "RedCache, " + name, FrozenStore.measure(store));
      }
    }
  }

  private void report(Condition condition, String cache, Condition.Result result) {
    System.out.printf(
        "%-16s %-28s %s%n", Options.nameOf(condition), cache, Table.verdict(result.met()));
    table.row(condition.title, cache, result.text(), condition.target, Table.verdict(result.met()));
    allMet &= result.met();
  }

  private static Condition.Result measureAndDestroy(Condition condition, Cache<String, Long> cache)
      throws Exception {
    Backend backend = new Backend(Script.LOAD_TIME, Script.POOL);
    try {
      return condition.measure(
          backend, cache, List.of(new HotPage(cache, () -> backend.load(0, false))));
    } finally {
      Providers.destroy(cache);
    }
  }
}

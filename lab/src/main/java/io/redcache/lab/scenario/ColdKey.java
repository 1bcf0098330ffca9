package io.redcache.lab.scenario;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.lab.cache.Providers;
import io.redcache.lab.load.Backend;
import io.redcache.lab.scenario.Lineup.Column;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import javax.cache.Cache;

/** Many threads meet a key that has no value. The wait blocks, so this runs in real time. */
final class ColdKey {
  private static final int THREADS = 200;
  private static final int KEY = 0;

  private ColdKey() {}

  static Verdict run() {
    Lineup<Integer> runs =
        Lineup.run(
            "RED, cold-key wait 10 s",
            Lineup.in(RefreshMode.RED).setColdKeyWait(Duration.ofSeconds(10)),
            ColdKey::countLoads);
    return new Verdict(
        "200 threads read a cold key at once, with get-then-put and a 100 ms load, in real time.",
        () -> runs.table(List.of(new Column<>("loads", "%d", loads -> loads))),
        "1 load",
        runs.candidate() == 1);
  }

  private static int countLoads(RedCacheConfiguration<Integer, Long> settings) {
    Backend backend = new Backend(Duration.ofMillis(100), Backend.NO_POOL);
    Cache<Integer, Long> cache =
        Providers.create(Providers.redCache(), settings.setTimeToLive(Duration.ofMinutes(1)));
    Phaser gate = new Phaser(THREADS);
    Runnable reader =
        () -> {
          gate.arriveAndAwaitAdvance();
          if (cache.get(KEY) == null) {
            backend.load(KEY, false);
            cache.put(KEY, 1L);
          }
        };
    try {
      Stream.generate(() -> CompletableFuture.runAsync(reader, task -> new Thread(task).start()))
          .limit(THREADS)
          .toList()
          .forEach(CompletableFuture::join);
      return backend.loads().size();
    } finally {
      Providers.destroy(cache);
    }
  }
}

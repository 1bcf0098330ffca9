package io.redcache.lab.conditions;

import io.redcache.RedCache;
import io.redcache.RedCacheStatistics;
import io.redcache.lab.cluster.Child;
import io.redcache.lab.load.Backend;
import io.redcache.lab.load.HotPage;
import io.redcache.lab.load.Script;
import io.redcache.lab.load.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.ModifiedExpiryPolicy;

/** 32 readers with get-then-put and {@code protection=full}, whose only server freezes for 15 s. */
final class FrozenStore {
  private static final int READERS = 32;
  private static final int RATE = 500;
  private static final long FROZEN_FROM_MILLIS = 1_500;
  private static final long FROZEN_MILLIS = 15_000;
  private static final long PATIENCE_MILLIS = 60_000;

  /** Ten load times. A read may wait for a load, but the store would hold it for seconds. */
  private static final long HELD_MILLIS = 1_000;

  private record Read(long began, long ended) {}

  private final RedCache<String, Long> cache;
  private final Backend backend = new Backend(Script.LOAD_TIME, Script.POOL);
  private final Queue<Read> reads = new ConcurrentLinkedQueue<>();
  private final LongAdder errors = new LongAdder();

  private FrozenStore(CacheManager manager) {
    cache =
        RedCache.of(
            manager.createCache(
                "frozen",
                new MutableConfiguration<String, Long>()
                    .setStatisticsEnabled(true)
                    .setExpiryPolicyFactory(
                        ModifiedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.TEN_MINUTES))));
  }

  static Condition.Result measure(SharedStore store) throws Exception {
    List<String> settings = store.settingsWith("redcache.defaults.protection=full");
    try (CacheManager manager = SharedStore.connect(settings)) {
      return new FrozenStore(manager).run(store.process());
    }
  }

  private Condition.Result run(Child server) throws Exception {
    cache.putAll(Map.of(HotPage.KEY, 1L, "removed", 2L, "kept", 3L));
    Duration length = Duration.ofMillis(FROZEN_FROM_MILLIS + FROZEN_MILLIS + 1_000);
    Traffic traffic = new Traffic(RATE, length, Duration.ZERO, () -> true);
    Future<Traffic.Result> serving =
        Script.inBackground(() -> traffic.run(READERS, Thread::new, () -> {}, this::read));

    Thread.sleep(FROZEN_FROM_MILLIS);
    if (cache.statistics().getOutages() > 0) {
      throw new IllegalStateException(
          "The server was out of reach before it was frozen; is this machine busy?");
    }
    server.setFrozen(true);
    long frozenAt = System.currentTimeMillis();
    long noticedAt = awaitCount(RedCacheStatistics::getOutages, frozenAt + FROZEN_MILLIS);
    cache.remove("removed");
    HotPage.sleepUntil(frozenAt + FROZEN_MILLIS);
    server.setFrozen(false);
    long thawedAt = System.currentTimeMillis();
    long backAt = awaitCount(RedCacheStatistics::getRecoveries, thawedAt + PATIENCE_MILLIS);
    long unanswered = serving.get().unanswered();

    long held =
        reads.stream()
            .filter(read -> read.ended() - Math.max(read.began(), noticedAt) > HELD_MILLIS)
            .count();
    int loads = backend.loads().size();
    // The stand-in never had this entry, so finding it also shows that the store is in use again.
    boolean kept = cache.containsKey("kept");
    boolean removed = !cache.containsKey("removed");
    return new Condition.Result(
        "%,d reads, %d errors, noticed in %.1f s, %d held after that, %d loads, back in %.1f s, the removal %s, the rest %s"
            .formatted(
                reads.size(),
                errors.sum(),
                (noticedAt - frozenAt) / 1e3,
                held,
                loads,
                (backAt - thawedAt) / 1e3,
                removed ? "made" : "LOST",
                kept ? "kept" : "LOST"),
        errors.sum() + unanswered + held == 0 && loads <= 20 && removed && kept);
  }

  private void read() {
    long began = System.currentTimeMillis();
    try {
      if (cache.get(HotPage.KEY) == null) {
        backend.load(0, false);
        cache.put(HotPage.KEY, began);
      }
    } catch (CacheException e) {
      errors.increment();
    }
    reads.add(new Read(began, System.currentTimeMillis()));
  }

  /** Returns when a counter left zero, or the deadline. */
  private long awaitCount(ToLongFunction<RedCacheStatistics> counter, long deadline)
      throws InterruptedException {
    while (counter.applyAsLong(cache.statistics()) == 0 && System.currentTimeMillis() < deadline) {
      Thread.sleep(5);
    }
    return System.currentTimeMillis();
  }
}

package io.redcache.lab.scenario;

import static java.util.Comparator.comparingLong;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.lab.cache.Providers;
import io.redcache.lab.load.Arrivals;
import io.redcache.lab.scenario.Outcome.Refresh;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Plays hours of traffic against the real provider in a second or two. One thread takes events in
 * order of time and moves the cache's injected clock to each, so a seed fixes the whole run. There
 * is no limit on readers: a load in progress is only an event that has yet to happen.
 */
final class Simulation {
  /** How a reader uses the cache. */
  enum Reading {
    GET_THEN_PUT,

    /** {@link RedCache#getAsync(Object, java.util.function.Function)}, which never blocks. */
    LOADING
  }

  private static final long SECOND = 1_000_000_000;

  /** As often as the cache would reclaim entries by itself on a real clock. */
  private static final long SWEEP_PERIOD = SECOND / 4;

  private record Event(long time, long order, Runnable action) {}

  private final Queue<Event> events =
      new PriorityQueue<>(comparingLong(Event::time).thenComparingLong(Event::order));
  private final AtomicLong clock = new AtomicLong();
  private final Outcome outcome = new Outcome();
  private final Map<Integer, Refresh> unfinished = new HashMap<>();
  private final World world;
  private final RedCache<Integer, Long> cache;
  private final long[] writtenAt;
  private long scheduled;
  private int loadsInFlight;

  private Simulation(World world, RedCacheConfiguration<Integer, Long> settings, long seed) {
    this.world = world;
    writtenAt = new long[world.keys()];
    cache =
        RedCache.of(
            Providers.create(
                Providers.redCache(),
                new RedCacheConfiguration<>(settings)
                    .setStoreByValue(false)
                    .setTimeToLive(world.ttl())
                    .setTimeSource(clock::get)
                    .setRandomSource(new Random(seed)::nextDouble)
                    .setRefreshExecutor(task -> at(clock.get(), task))));
  }

  static Outcome run(
      World world, Reading reading, RedCacheConfiguration<Integer, Long> settings, long seed) {
    Simulation simulation = new Simulation(world, settings, seed);
    try {
      simulation.play(reading, seed);
      return simulation.outcome;
    } finally {
      Providers.destroy(simulation.cache);
    }
  }

  private void play(Reading reading, long seed) {
    for (int key = 0; key < world.keys(); key++) {
      clock.set(key * SECOND / world.keys());
      cache.put(key, clock.get());
      writtenAt[key] = clock.get();
    }
    Arrivals arrivals = new Arrivals(world.rate(), seed);
    SplittableRandom keys = new SplittableRandom(seed).split();
    long filled = clock.get();
    long end = world.length().toNanos();
    sweepUntil(end);
    for (long time = filled + arrivals.next(); time < end; time = filled + arrivals.next()) {
      runEventsUpTo(time);
      clock.set(time);
      int key = keys.nextInt(world.keys());
      if (reading == Reading.GET_THEN_PUT) {
        getThenPut(key);
      } else {
        loadingRead(key);
      }
    }
    runEventsUpTo(Long.MAX_VALUE);
  }

  private void getThenPut(int key) {
    if (cache.get(key) != null) {
      return;
    }
    outcome.waits++;
    // This also cancels the second miss that an elected thread is owed: the next read here stands
    // for another thread's.
    if (!cache.containsKey(key)) {
      outcome.hardMisses++;
    }
    load(key, value -> cache.put(key, value), failure -> outcome.errors++);
  }

  private void loadingRead(int key) {
    CompletableFuture<?> read =
        cache.getAsync(
            key,
            unused -> {
              CompletableFuture<Long> result = new CompletableFuture<>();
              load(key, result::complete, result::completeExceptionally);
              return result;
            });
    if (!read.isDone()) {
      outcome.waits++;
    }
    var unused = read.whenComplete((value, failure) -> outcome.errors += value == null ? 1 : 0);
  }

  private void load(int key, Consumer<Long> onValue, Consumer<Exception> onFailure) {
    long start = clock.get();
    Refresh refresh = unfinished.computeIfAbsent(key, unused -> new Refresh());
    if (refresh.loads++ == 0) {
      refresh.start = start;
      refresh.startAge = age(key);
    }
    outcome.peakLoads = Math.max(outcome.peakLoads, ++loadsInFlight);
    at(
        start + world.loadTime().applyAsLong(start),
        () -> {
          loadsInFlight--;
          if (world.down().test(start)) {
            outcome.failedLoads++;
            onFailure.accept(new IllegalStateException("The backend is down"));
            return;
          }
          if (unfinished.remove(key, refresh)) {
            refresh.endAge = age(key);
            refresh.late = !cache.containsKey(key);
            outcome.refreshes.add(refresh);
          }
          writtenAt[key] = clock.get();
          onValue.accept(clock.get());
        });
  }

  private double age(int key) {
    return (double) (clock.get() - writtenAt[key]) / world.ttl().toNanos();
  }

  private void sweepUntil(long end) {
    cache.cleanUp();
    if (clock.get() < end) {
      at(clock.get() + SWEEP_PERIOD, () -> sweepUntil(end));
    }
  }

  private void at(long time, Runnable action) {
    events.add(new Event(time, scheduled++, action));
  }

  private void runEventsUpTo(long time) {
    while (!events.isEmpty() && events.element().time() <= time) {
      Event event = events.remove();
      clock.set(event.time());
      event.action().run();
    }
  }
}

package io.redcache.lab.scenario;

import io.redcache.RedCache;
import io.redcache.RefreshMode;
import io.redcache.lab.cache.Providers;
import io.redcache.lab.chart.Axis;
import io.redcache.lab.chart.Colour;
import io.redcache.lab.chart.Figure;
import io.redcache.lab.chart.Figure.Anchor;
import io.redcache.lab.chart.Plot;
import io.redcache.lab.chart.Plot.Point;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The chance that a read misses, against the entry's age, sampled from the real provider. */
final class MissChart {
  private static final Duration TTL = Duration.ofSeconds(100);
  private static final long PERCENT = TTL.toNanos() / 100;
  private static final int SAMPLES = 2_000;

  private MissChart() {}

  static Figure draw(long seed) {
    Figure figure =
        new Figure(
            "Chance that a read misses, while nobody is refreshing",
            "Each point is the first read of %,d entries of that age".formatted(SAMPLES),
            420);
    Plot plot = new Plot(figure, 70, 84, 280, new Axis(105, 25, "%"), new Axis(100, 25, "%"));
    plot.scale("Age, as a share of the lifetime");
    String[] names = {
      "RED and CLASSIC_RED, threshold 0.75",
      "ADAPTIVE, after a first load of 2% of the lifetime",
      "ADAPTIVE, after one of 30%",
      "OFF and BUSY_LOCK"
    };
    Colour[] colours = {Colour.BLUE, Colour.PURPLE, Colour.ORANGE, Colour.GREY};
    List<List<Point>> curves =
        List.of(
            curve(RefreshMode.RED, 2, seed),
            curve(RefreshMode.ADAPTIVE, 2, seed),
            curve(RefreshMode.ADAPTIVE, 30, seed),
            curve(RefreshMode.OFF, 2, seed));
    for (int i = curves.size() - 1; i >= 0; i--) {
      double level = 92 - 9.5 * i - (i > 1 ? 6 : 0);
      plot.line(curves.get(i), colours[i]);
      plot.line(List.of(new Point(2, level + 1.5), new Point(5, level + 1.5)), colours[i]);
      plot.label(new Point(6, level), Anchor.START, Colour.INK, names[i]);
    }
    return figure;
  }

  private static List<Point> curve(RefreshMode mode, int loadPercent, long seed) {
    // The extra age just short of expiry keeps a step upright.
    return DoubleStream.concat(
            IntStream.rangeClosed(0, 105).asDoubleStream(), DoubleStream.of(99.99))
        .sorted()
        .mapToObj(age -> new Point(age, missPercentage(mode, loadPercent, age, seed)))
        .toList();
  }

  /** Loads every entry, so that it has a measured load time, and reads each at one age. */
  private static double missPercentage(RefreshMode mode, int loadPercent, double age, long seed) {
    AtomicLong clock = new AtomicLong();
    RedCache<Integer, Long> cache =
        RedCache.of(
            Providers.create(
                Providers.redCache(),
                Lineup.in(mode)
                    .setTimeToLive(TTL)
                    .setTimeSource(clock::get)
                    .setRandomSource(new Random(seed)::nextDouble)));
    try {
      CompletableFuture<Long> load = new CompletableFuture<>();
      for (int key = 0; key < SAMPLES; key++) {
        var unused = cache.getAsync(key, k -> load);
      }
      clock.addAndGet(loadPercent * PERCENT);
      load.complete(1L);
      clock.addAndGet((long) (age * PERCENT));
      return 100.0
          * IntStream.range(0, SAMPLES).filter(key -> cache.get(key) == null).count()
          / SAMPLES;
    } finally {
      Providers.destroy(cache);
    }
  }
}

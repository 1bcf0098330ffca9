package io.redcache.lab.bench;

import io.redcache.lab.cli.Options;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * Replays traces by get-then-put on one thread, and judges the share of reads that hit.
 *
 * @param caches whom to measure
 * @param board takes the results
 */
record HitRatios(List<Subject> caches, Scoreboard board) {
  private static final Pattern FILE_NAME = Pattern.compile("(.+?)((?:_[1-9]\\d{0,8})+)\\.gz");
  private static final String OVER_CAFFEINE = "points over Caffeine";

  void seeded() {
    for (Trace trace : Trace.values()) {
      replay(Options.nameOf(trace), trace.keys(), Trace.CAPACITY, -1);
    }
  }

  /** Replays each file named like {@code NAME_SIZE_SIZE.gz} at each of its sizes. */
  void recorded(Path folder) {
    List<Figures> all = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        Matcher name = FILE_NAME.matcher(file.getFileName().toString());
        if (name.matches()) {
          int[] keys = read(file);
          for (String size : name.group(2).substring(1).split("_", -1)) {
            all.add(replay(name.group(1) + " at " + size, keys, Integer.parseInt(size), -5));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the traces in " + folder, e);
    }
    if (all.isEmpty()) {
      throw new IllegalArgumentException(folder + " has no file named like NAME_SIZE_SIZE.gz");
    }
    judge(
        "Hit ratio, mean of the recorded",
        Figures.measure(
            caches, cache -> all.stream().mapToDouble(one -> one.of(cache)).sum() / all.size()),
        0);
  }

  private static int[] read(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file);
        BufferedReader lines =
            new BufferedReader(
                new InputStreamReader(new GZIPInputStream(bytes), StandardCharsets.UTF_8))) {
      int[] keys =
          lines
              .lines()
              .filter(line -> !line.isBlank())
              .mapToInt(line -> Integer.parseInt(line.strip()))
              .toArray();
      if (keys.length == 0) {
        throw new IOException(file + " is empty");
      }
      return keys;
    } catch (NumberFormatException e) {
      throw new IOException(file + " must hold one integer on each line", e);
    }
  }

  private Figures replay(String name, int[] keys, int capacity, double target) {
    String work = "Hit ratio, " + name;
    Figures ratios =
        Figures.measure(
            caches,
            subject -> {
              double ratio = hitRatio(subject, keys, capacity);
              System.out.printf("%-52s %8.2f%%%n", work + ": " + subject.label, ratio);
              return ratio;
            });
    judge(work, ratios, target);
    return ratios;
  }

  private void judge(String work, Figures ratios, double target) {
    board.show(work + ", %", ratios);
    board.atLeast(work, OVER_CAFFEINE, ratios.ours() - ratios.of(Subject.CAFFEINE), target);
  }

  private static double hitRatio(Subject subject, int[] keys, int capacity) {
    int hits = 0;
    try (Held held =
        new Held(subject, new Spec(OptionalLong.of(capacity), Payload.REFERENCE, true))) {
      for (Integer key : keys) {
        if (held.get(key) == null) {
          held.put(key, key);
        } else {
          hits++;
        }
      }
      if (held.count() > capacity * 1.01) {
        throw new IllegalStateException(subject.label + " kept more than its bound allows");
      }
    }
    return 100.0 * hits / keys.length;
  }
}

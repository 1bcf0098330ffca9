package io.redcache.lab.load;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * What happened when a {@link Script} was played.
 *
 * @param origin its start, by {@link System#nanoTime}
 * @param loads what the backend saw, from every JVM
 * @param seen what the readers saw
 */
public record Observed(long origin, List<Backend.Load> loads, List<Readers.Seen> seen) {
  /** The host's clock is read in whole milliseconds. */
  private static final long LOCAL_CLOCK_ERROR = 1;

  /** How far nodes may differ over a shared store's time. */
  private static final long SHARED_CLOCK_ERROR = 50;

  /** {@return the loads in flight after each change, by nanoseconds since the start} */
  public NavigableMap<Long, Integer> concurrency() {
    return Backend.concurrency(loads, origin);
  }

  /** {@return the most loads in flight at once} */
  public int peakLoads() {
    return concurrency().values().stream().reduce(0, Math::max);
  }

  /** {@return the same run, with only the loads that began in a span of seconds} */
  public Observed between(int from, int to) {
    return new Observed(
        origin,
        loads.stream()
            .filter(
                load -> {
                  long second = (load.start() - origin) / 1_000_000_000;
                  return second >= from && second < to;
                })
            .toList(),
        seen);
  }

  /** {@return the latency of the slowest request, in seconds} */
  public double longestWait() {
    return seen.stream().mapToLong(Readers.Seen::longestMillis).max().orElse(0) / 1e3;
  }

  /** {@return how many pages were given to a get that began after they had expired} */
  public long pagesServedPastExpiry() {
    Map<Long, Long> storedBy = storedBy();
    long readingJvms = seen.stream().filter(one -> !one.lastReadAt().isEmpty()).count();
    long limit =
        HotPage.LIFETIME.toMillis() + (readingJvms > 1 ? SHARED_CLOCK_ERROR : LOCAL_CLOCK_ERROR);
    return seen.stream()
        .flatMap(one -> one.lastReadAt().entrySet().stream())
        .filter(
            read -> read.getValue() - Objects.requireNonNull(storedBy.get(read.getKey())) > limit)
        .map(Map.Entry::getKey)
        .distinct()
        .count();
  }

  /** {@return for each put after the first, whether the page before it had expired} */
  public List<Boolean> lateness() {
    List<Long> puts = storedBy().values().stream().sorted().toList();
    return IntStream.range(1, puts.size())
        .mapToObj(i -> puts.get(i) - puts.get(i - 1) > HotPage.LIFETIME.toMillis())
        .toList();
  }

  private Map<Long, Long> storedBy() {
    Map<Long, Long> all = new HashMap<>();
    seen.forEach(one -> all.putAll(one.storedBy()));
    return all;
  }
}

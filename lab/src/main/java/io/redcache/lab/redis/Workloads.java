package io.redcache.lab.redis;

import static io.redcache.lab.redis.Vendors.Vendor.REDCACHE;
import static io.redcache.lab.redis.Vendors.Vendor.REDISSON;

import io.redcache.EntrySettings;
import io.redcache.RedCache;
import io.redcache.lab.cli.Table;
import io.redcache.lab.cluster.Turns;
import io.redcache.lab.cluster.Turns.Rate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;

/** Operations a second from one JVM. Each checks its result, so that none is fast by failing. */
final class Workloads {
  private static final Duration LIFETIME = Duration.ofHours(1);
  private static final String VALUE = "v".repeat(100);
  private static final int NEAR_TARGET = 100;
  private static final int NEAR_BATCH = 100;
  private static final int REPEATS = 1_000;
  private static final int FEW = 10;
  private static final int MANY = 10_000;
  private static final int TAGS = 15;

  /** How much longer than for few entries a removal by tag may take for many, given the noise. */
  private static final double SAME_TIME = 2;

  private record Work(
      String name, double target, Function<Cache<String, String>, IntConsumer> on) {}

  private record Pair(Work work, Rate ours, Rate theirs) {}

  private final Vendors vendors;
  private final int threads;
  private final int rounds;
  private final Table table;
  private final List<String> keys;
  private final List<Map<String, String>> hundreds;

  Workloads(Vendors vendors, int threads, int rounds, Table table) {
    this.vendors = vendors;
    this.threads = threads;
    this.rounds = rounds;
    this.table = table;
    keys = IntStream.range(0, threads * Turns.KEYS_PER_THREAD).mapToObj(n -> "key-" + n).toList();
    hundreds =
        IntStream.range(0, threads)
            .mapToObj(thread -> entries(thread * Turns.KEYS_PER_THREAD, Turns.KEYS_PER_THREAD))
            .toList();
  }

  boolean besideRedisson() throws InterruptedException, ExecutionException {
    System.out.println("Measuring rates");
    Cache<String, String> ours = filled(REDCACHE, "rates");
    Cache<String, String> theirs = filled(REDISSON, "rates");
    Turns turns = new Turns(threads);
    List<Pair> pairs =
        works().stream()
            .map(
                work ->
                    new Pair(
                        work,
                        turns.add(1, work.on().apply(ours)),
                        turns.add(1, work.on().apply(theirs))))
            .toList();
    // Few keys, so that a turn is not spent on filling the near cache that its max-age has emptied.
    IntConsumer nearHits = hits(filled(REDCACHE, Vendors.NEAR_CACHED));
    Rate near = turns.add(NEAR_BATCH, n -> nearHits.accept(n % Turns.KEYS_PER_THREAD));
    turns.take(rounds, rounds);

    boolean met = true;
    for (Pair pair : pairs) {
      met &=
          atLeast(
              pair.work().name() + ", a second", pair.ours(), pair.theirs(), pair.work().target());
    }
    met &=
        atLeast("near-cached get, beside our remote one", near, pairs.get(0).ours(), NEAR_TARGET);
    for (Work work : works().subList(0, 2)) {
      met &= oneTrip(work, ours, theirs);
    }
    return met;
  }

  boolean withTags() throws InterruptedException, ExecutionException {
    System.out.println("Measuring tags");
    RedCache<String, String> tagged = RedCache.of(vendors.cache(REDCACHE, "tagged", LIFETIME));
    hundreds.forEach(hundred -> tagged.putAll(hundred, EntrySettings.defaults().withTags("kept")));
    Turns turns = new Turns(threads);
    Rate withTag = turns.add(1, hits(tagged));
    Rate plain = turns.add(1, hits(filled(REDCACHE, "plain")));
    turns.take(rounds, rounds);
    table.row(
        "tagged get, beside our plain one",
        withTag,
        plain,
        "%.2f".formatted(withTag.median() / plain.median()),
        "",
        "");

    List<Long> ofFew = new ArrayList<>();
    List<Long> ofMany = new ArrayList<>();
    IntStream.range(0, REPEATS).forEach(n -> tagged.removeTagged("warm-up"));
    RedCache<String, String> few = tagAll("few", FEW);
    RedCache<String, String> many = tagAll("many", MANY);
    for (int tag = 0; tag < TAGS; tag++) {
      ofFew.add(nanosToRemove(few, tag, FEW));
      ofMany.add(nanosToRemove(many, tag, MANY));
    }
    double ratio = median(ofMany) / median(ofFew);
    table.row(
        "removeTagged of %,d, beside %d, in microseconds".formatted(MANY, FEW),
        "%,.0f".formatted(median(ofMany) / 1e3),
        "%,.0f".formatted(median(ofFew) / 1e3),
        "%.2f".formatted(ratio),
        "at most " + SAME_TIME,
        Table.verdict(ratio <= SAME_TIME));
    return ratio <= SAME_TIME;
  }

  private List<Work> works() {
    return List.of(
        new Work("get", 1.5, this::hits),
        new Work("put", 1.5, cache -> n -> cache.put(keys.get(n), VALUE)),
        new Work("replace(k, v)", 1, cache -> n -> check(cache.replace(keys.get(n), VALUE))),
        new Work(
            "replace(k, old, new)",
            1,
            cache -> n -> check(cache.replace(keys.get(n), VALUE, VALUE))),
        new Work(
            "putIfAbsent with remove",
            1,
            cache -> n -> check(cache.putIfAbsent("new-" + n, VALUE) && cache.remove("new-" + n))),
        new Work(
            "invoke",
            1,
            cache ->
                n ->
                    check(
                        cache.invoke(
                            keys.get(n),
                            (entry, arguments) -> {
                              entry.setValue(entry.getValue());
                              return entry.exists();
                            }))),
        new Work(
            "getAll of 100",
            1,
            cache -> n -> check(cache.getAll(hundredOf(n).keySet()).equals(hundredOf(n)))),
        new Work("putAll of 100", 1, cache -> n -> cache.putAll(hundredOf(n))));
  }

  private boolean atLeast(String name, Rate ours, Rate other, double target) {
    double ratio = ours.median() / other.median();
    table.row(
        name,
        ours,
        other,
        "%.2f".formatted(ratio),
        "at least " + target,
        Table.verdict(ratio >= target));
    return ratio >= target;
  }

  private boolean oneTrip(Work work, Cache<String, String> ours, Cache<String, String> theirs) {
    String trips = roundTrips(work.on().apply(ours));
    table.row(
        work.name() + ", round trips",
        trips,
        roundTrips(work.on().apply(theirs)),
        "",
        "1.0",
        Table.verdict(trips.equals("1.0")));
    return trips.equals("1.0");
  }

  private String roundTrips(IntConsumer operation) {
    long before = vendors.serverReads();
    IntStream.range(0, REPEATS).forEach(n -> operation.accept(0));
    return "%.1f".formatted((double) (vendors.serverReads() - before) / REPEATS);
  }

  /** A cache with so many entries for each tag. */
  private RedCache<String, String> tagAll(String name, int count) {
    RedCache<String, String> cache = RedCache.of(vendors.cache(REDCACHE, name, LIFETIME));
    for (int tag = 0; tag < TAGS; tag++) {
      cache.putAll(entries(tag * count, count), EntrySettings.defaults().withTags("tag-" + tag));
    }
    return cache;
  }

  private IntConsumer hits(Cache<String, String> cache) {
    return n -> check(VALUE.equals(cache.get(keys.get(n))));
  }

  private Map<String, String> hundredOf(int key) {
    return hundreds.get(key / Turns.KEYS_PER_THREAD);
  }

  private Cache<String, String> filled(Vendors.Vendor vendor, String name) {
    Cache<String, String> cache = vendors.cache(vendor, name, LIFETIME);
    hundreds.forEach(cache::putAll);
    return cache;
  }

  private static long nanosToRemove(RedCache<String, String> cache, int tag, int count) {
    String key = "key-" + tag * count;
    check(cache.containsKey(key));
    long began = System.nanoTime();
    cache.removeTagged("tag-" + tag);
    long took = System.nanoTime() - began;
    check(!cache.containsKey(key));
    return took;
  }

  private static double median(List<Long> samples) {
    return samples.stream().sorted().toList().get(samples.size() / 2);
  }

  private static Map<String, String> entries(int first, int count) {
    return IntStream.range(first, first + count)
        .boxed()
        .collect(Collectors.toMap(n -> "key-" + n, n -> VALUE));
  }

  private static void check(boolean asExpected) {
    if (!asExpected) {
      throw new IllegalStateException("An operation gave the wrong result");
    }
  }
}

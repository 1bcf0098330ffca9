package io.redcache.lab.redis;

import static io.redcache.lab.redis.Vendors.Vendor.REDCACHE;
import static io.redcache.lab.redis.Vendors.Vendor.REDISSON;

import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import io.redcache.lab.cli.Table;
import io.redcache.lab.cluster.HotKeyNodes;
import io.redcache.lab.cluster.LoopbackRedis;
import java.time.Duration;
import java.util.List;

/** {@code mvn -q -P redis-bench}: measures the Redis store against its targets. */
public final class RedisBench {
  private enum Part {
    HOT_KEY,
    RATES,
    TAGS
  }

  private final String server;
  private final List<Part> parts;
  private final int rate;
  private final Duration length;
  private final int threads;
  private final int rounds;

  private RedisBench(Options options) {
    server = LoopbackRedis.program(options);
    parts = options.choices("parts", "all", List.of(Part.values()), "What to measure");
    rate = options.integer("rate", 600, 30, 30_000, "Reads a second of the hot key");
    length = options.duration("length", "10s", "4s", "10m", "Each hot-key run");
    threads = options.integer("threads", 16, 1, 64, "Threads that measure rates");
    rounds =
        options.integer(
            "rounds", 10, 1, 1_000, "Turns that each rate is given, after as many to warm up");
  }

  /** Runs the comparison. */
  public static void main(String[] args) throws Exception {
    Vendors.silence();
    Program.launch(args, options -> new RedisBench(options)::run);
  }

  private boolean run() throws Exception {
    try (LoopbackRedis redis = LoopbackRedis.start(server);
        Vendors vendors = new Vendors(redis.uri())) {
      Table table = new Table("case", "RedCache", "beside", "ratio", "target", "verdict");
      boolean met = true;
      if (parts.contains(Part.HOT_KEY)) {
        try (HotKeyNodes nodes =
            new HotKeyNodes(rate, length, HotKeyNode.class.getName(), redis.uri())) {
          met &= nodes.compare(REDCACHE, REDISSON, vendors::hot, table);
        }
      }
      Workloads workloads = new Workloads(vendors, threads, rounds, table);
      if (parts.contains(Part.RATES)) {
        met &= workloads.besideRedisson();
      }
      if (parts.contains(Part.TAGS)) {
        met &= workloads.withTags();
      }
      System.out.printf("%nBeside Redisson's JCache, unless a case names another.%n%n%s%n", table);
      return met;
    }
  }
}

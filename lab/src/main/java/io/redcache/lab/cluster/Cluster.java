package io.redcache.lab.cluster;

import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import io.redcache.lab.cli.Table;
import io.redcache.lab.cluster.Clients.Vendor;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** {@code mvn -q -P cluster}: measures the distributed provider against its targets. */
public final class Cluster {
  /** What can be measured. */
  enum Part {
    RATES,
    EMPTYING,
    HOT_KEY
  }

  private final List<Part> parts;
  private final List<Members.Kind> kinds;
  private final Rates rates;
  private final int rate;
  private final Duration length;

  private Cluster(Options options) {
    parts = options.choices("parts", "all", List.of(Part.values()), "What to measure");
    kinds =
        options.choices(
            "members",
            "all",
            List.of(Members.Kind.values()),
            "Whether the members have RedCache's jars");
    rates =
        new Rates(
            options.choices("rows", "all", List.of(Row.values()), "Which rates to measure"),
            options.integer("threads", 1, 1, 64, "Threads that measure rates"),
            options.integer("warm-up", 30, 0, 1_000, "Turns that each rate is given first"),
            options.integer("rounds", 31, 1, 1_000, "Turns of each rate that count"));
    rate = options.integer("rate", 600, 30, 30_000, "Reads a second of the hot key");
    length = options.duration("length", "12s", "4s", "10m", "Each hot-key run");
  }

  /** Runs the comparison. */
  public static void main(String[] args) throws Exception {
    Program.launch(args, options -> new Cluster(options)::run);
  }

  private boolean run() throws Exception {
    System.setProperty("hazelcast.logging.type", "none");
    boolean met = true;
    for (Members.Kind kind : kinds) {
      met &= run(kind);
    }
    return met;
  }

  private boolean run(Members.Kind kind) throws Exception {
    System.out.println("Starting two members on 127.0.0.1: " + Options.nameOf(kind));
    try (Members members = new Members(2, kind);
        Clients clients = new Clients(members.address())) {
      Table table =
          new Table(
              "members: " + Options.nameOf(kind),
              "RedCache",
              "Hazelcast JCache",
              "ratio",
              "target",
              "verdict");
      boolean met = !parts.contains(Part.RATES) || rates.measure(clients, kind, table);
      met &= !parts.contains(Part.EMPTYING) || RemoveAllTime.measure(clients, kind, table);
      met &= !parts.contains(Part.HOT_KEY) || hasOneRefresher(members.address(), clients, table);
      System.out.printf("%n%s%n", table);
      return met;
    }
  }

  private boolean hasOneRefresher(Members.Address address, Clients clients, Table table)
      throws IOException {
    try (HotKeyNodes nodes =
        new HotKeyNodes(
            rate,
            length,
            "-Dhazelcast.logging.type=none",
            Application.class.getName(),
            address.clusterName(),
            address.firstMember())) {
      return nodes.compare(
          Vendor.REDCACHE,
          Vendor.HAZELCAST,
          vendor -> Application.hotCache(clients, vendor),
          table);
    }
  }
}

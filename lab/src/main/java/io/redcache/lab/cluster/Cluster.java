package io.redcache.lab.cluster;

import io.redcache.lab.cli.Program;
import io.redcache.lab.cli.Table;
import java.time.Duration;

/** {@code mvn -q -P cluster}: measures the distributed provider against its targets. */
public final class Cluster {
  private Cluster() {}

  /** Runs the comparison. */
  public static void main(String[] args) throws Exception {
    Program.launch(
        args,
        options -> {
          int rate = options.integer("rate", 600, 30, 30_000, "Reads a second of the hot key");
          Duration length = options.duration("length", "16s", "4s", "10m", "Each hot-key run");
          int threads = options.integer("threads", 1, 1, 64, "Threads that measure rates");
          int rounds = options.integer("rounds", 40, 1, 1_000, "Turns that each rate is given");
          return () -> run(rate, length, threads, rounds);
        });
  }

  private static boolean run(int rate, Duration length, int threads, int rounds) throws Exception {
    System.setProperty("hazelcast.logging.type", "none");
    System.out.println("Starting two stock members on 127.0.0.1");
    try (Members members = new Members();
        Clients clients = new Clients(members.address())) {
      Table table = new Table("case", "RedCache", "Hazelcast JCache", "ratio", "target", "verdict");
      boolean oneRefresher = new HotKey(rate, length).measure(members.address(), clients, table);
      boolean fast = new Rates(threads, rounds).measure(clients, table);
      System.out.printf("%n%s%n", table);
      return oneRefresher && fast;
    }
  }
}

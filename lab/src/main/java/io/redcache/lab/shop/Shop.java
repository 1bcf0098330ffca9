package io.redcache.lab.shop;

import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.Program;
import io.redcache.lab.cli.Table;
import io.redcache.lab.cli.UsageException;
import io.redcache.lab.shop.ShopServer.CacheProvider;
import java.net.URI;
import java.time.Duration;

/** Counts a Spring Boot shop's queries and slow responses for each refresh of one hot product. */
public final class Shop implements Program {
  private static final Duration WARM_UP_ROUND = Duration.ofSeconds(1);
  private static final int MAX_WARM_UP_ROUNDS = 15;

  private final int clients;
  private final int refreshes;
  private final Duration ttl;
  private final Duration queryTime;
  private final Duration serve;
  private final Table table =
      new Table(
          "provider",
          "sync",
          "responses",
          "refreshes",
          "queries per refresh",
          "slow responses per refresh",
          "1 query, at most 1 slow");

  private Shop(Options options) {
    clients = options.integer("clients", 64, 1, 200, "concurrent HTTP clients");
    refreshes = options.integer("refreshes", 3, 1, 100, "refreshes to watch in each case");
    ttl = options.duration("ttl", "5s", "1s", "1m", "the product's lifetime in the cache");
    queryTime = options.duration("query", "500ms", "100ms", "30s", "how long the query takes");
    serve =
        options.duration("serve", "0s", "0s", "1h", "how long to serve you instead of measuring");
    if (queryTime.multipliedBy(2).compareTo(ttl) > 0) {
      throw new UsageException("--query must be at most half of --ttl, to tell refreshes apart.");
    }
  }

  /** Runs the shop on each provider, with and without {@code sync = true}. */
  public static void main(String[] args) throws Exception {
    Program.launch(args, Shop::new);
  }

  @Override
  public boolean run() throws Exception {
    if (serve.isZero()) {
      return compare();
    }
    SlowDatabase database = new SlowDatabase(queryTime, Duration.ZERO);
    try (ShopServer shop = new ShopServer(CacheProvider.REDCACHE, ttl, database)) {
      System.out.printf("The shop is at %s for %d s.%n", shop.page(""), serve.toSeconds());
      Thread.sleep(serve.toMillis());
    }
    return true;
  }

  private boolean compare() throws Exception {
    Duration slow = queryTime.dividedBy(2);
    System.out.printf(
        "%d clients, one product, ttl %d ms, query %d ms. A response is slow from %d ms.%n",
        clients, ttl.toMillis(), queryTime.toMillis(), slow.toMillis());
    Customers customers = new Customers(clients, slow);
    boolean passed = true;
    for (CacheProvider provider : CacheProvider.values()) {
      SlowDatabase database = new SlowDatabase(queryTime, ttl.dividedBy(8));
      try (ShopServer shop = new ShopServer(provider, ttl, database)) {
        warmUp(customers, shop.product(0, false));
        warmUp(customers, shop.product(0, true));
        passed &= measure(provider, false, shop.product(1, false), customers, database);
        passed &= measure(provider, true, shop.product(2, true), customers, database);
      }
    }
    System.out.printf("%n%s", table);
    if (!passed) {
      System.out.println("Other programs that keep the processors busy also make responses slow.");
    }
    return passed;
  }

  /** Opens the connections and loads the classes, until a whole round has no slow response. */
  private static void warmUp(Customers customers, URI page) throws Exception {
    for (int round = 0; round < MAX_WARM_UP_ROUNDS; round++) {
      if (customers.visit(page, WARM_UP_ROUND, () -> false).slow() == 0) {
        return;
      }
    }
  }

  private boolean measure(
      CacheProvider provider, boolean sync, URI page, Customers customers, SlowDatabase database)
      throws Exception {
    System.out.printf("%s, sync = %s: %s%n", Options.nameOf(provider), sync, page);
    customers.get(page); // The first load of a key is not a refresh.
    database.reset();
    Customers.Responses responses =
        customers.visit(
            page,
            ttl.multipliedBy(2L * refreshes + 2),
            () -> {
              SlowDatabase.Counts soFar = database.counts(System.nanoTime());
              return soFar.refreshes() >= refreshes && soFar.quiet();
            });
    SlowDatabase.Counts counts = database.counts(System.nanoTime());
    int seen = counts.refreshes();
    boolean met = seen >= refreshes && counts.queries() == seen && responses.slow() <= seen;
    boolean ours = provider == CacheProvider.REDCACHE;
    table.row(
        Options.nameOf(provider),
        sync,
        responses.all(),
        seen,
        "%.1f".formatted((double) counts.queries() / seen),
        "%.1f".formatted((double) responses.slow() / seen),
        ours ? Table.verdict(met) : "");
    return met || !ours;
  }
}

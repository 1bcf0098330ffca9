package io.redcache.lab.shop;

import java.time.Duration;

/** Stands in for a slow query, and counts the queries and the refreshes that they belong to. */
final class SlowDatabase {
  private final Duration queryTime;
  private final long quietNanos;
  private int queries;
  private int refreshes;
  private int running;
  private long lastEnd;

  /** Queries belong to one refresh until the database has been idle for the quiet time. */
  SlowDatabase(Duration queryTime, Duration quiet) {
    this.queryTime = queryTime;
    this.quietNanos = quiet.toNanos();
  }

  record Counts(int queries, int refreshes, boolean quiet) {}

  String find(long id) throws InterruptedException {
    begin(System.nanoTime());
    try {
      Thread.sleep(queryTime.toMillis());
      return "Product " + id;
    } finally {
      end(System.nanoTime());
    }
  }

  synchronized void begin(long now) {
    refreshes += isQuiet(now) ? 1 : 0;
    queries++;
    running++;
  }

  synchronized void end(long now) {
    running--;
    lastEnd = now;
  }

  synchronized Counts counts(long now) {
    return new Counts(queries, refreshes, isQuiet(now));
  }

  synchronized void reset() {
    queries = 0;
    refreshes = 0;
  }

  private boolean isQuiet(long now) {
    return queries == 0 || (running == 0 && now - lastEnd >= quietNanos);
  }
}

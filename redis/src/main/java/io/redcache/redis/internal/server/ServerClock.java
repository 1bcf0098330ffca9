package io.redcache.redis.internal.server;

import io.redcache.internal.time.Nanos;
import io.redcache.redis.internal.client.Answer;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.Request;

/**
 * The time on which all nodes agree: this JVM's monotonic clock plus a measured difference from the
 * server's. In a cluster that server is the master of slot 0.
 */
final class ServerClock {
  private static final int FIRST_SAMPLES = 3;

  private final Client client;
  private volatile long difference;

  ServerClock(Client client) {
    this.client = client;
    for (int i = 0; i < FIRST_SAMPLES; i++) {
      synchronize();
    }
  }

  long now() {
    return System.nanoTime() + difference;
  }

  /**
   * The server read its clock during the call, so the estimate moves only if it lies outside that.
   */
  void synchronize() {
    long sent = System.nanoTime();
    Answer time = client.call(Request.of("TIME"));
    long answered = System.nanoTime();
    long stamp = time.number(0) * Nanos.SECOND + time.number(1) * 1_000;
    difference = Math.max(stamp - answered, Math.min(stamp - sent, difference));
  }
}

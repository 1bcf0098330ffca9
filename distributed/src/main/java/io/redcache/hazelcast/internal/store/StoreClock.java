package io.redcache.hazelcast.internal.store;

import io.redcache.TimeSource;
import io.redcache.hazelcast.internal.cluster.Connection;
import io.redcache.internal.time.Nanos;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One cache's time: the cluster's, unless the user injected a clock. */
record StoreClock(Connection connection, @Nullable TimeSource injected, long origin) {
  /** More than two nodes' readings of the cluster's time differ by. */
  static final long ERROR = 50 * Nanos.MILLISECOND;

  /** Hazelcast rounds a TTL down to a second, and this leaves at least two. */
  private static final long MARGIN = 3 * Nanos.SECOND;

  /** Hazelcast's TTL runs on real time while an injected clock stands still. */
  private static final long INJECTED_MARGIN = Nanos.of(Duration.ofDays(1));

  /** Hazelcast counts deadlines in 32-bit seconds, so a longer TTL becomes none. */
  private static final long LONGEST_TTL = Nanos.of(Duration.ofDays(3650));

  StoreClock(Connection connection, @Nullable TimeSource injected) {
    this(connection, injected, injected == null ? 0 : originOf(injected.nanoTime()));
  }

  long now() {
    return injected == null ? connection.now() : injected.nanoTime() - origin;
  }

  /** For measuring spans on this node. The cluster's time can be set back, and this cannot. */
  long steadyNow() {
    return injected == null ? System.nanoTime() : now();
  }

  long realNow() {
    return connection.now();
  }

  boolean isInjected() {
    return injected != null;
  }

  /** The Hazelcast TTL that keeps something safely past an instant, where zero is for ever. */
  long ttlMillis(long until, long now) {
    if (until >= Nanos.plus(now, LONGEST_TTL)) {
      return 0;
    }
    long left = until > now ? until - now : 0;
    return (left + (isInjected() ? INJECTED_MARGIN : MARGIN)) / Nanos.MILLISECOND;
  }

  /** Keeps readings away from overflow. Nodes must agree on it, so there are only two to choose. */
  private static long originOf(long reading) {
    return reading < Long.MIN_VALUE / 2 || reading > Long.MAX_VALUE / 2 ? Long.MIN_VALUE : 0;
  }
}

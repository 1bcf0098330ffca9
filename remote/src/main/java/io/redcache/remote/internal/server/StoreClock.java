package io.redcache.remote.internal.server;

import io.redcache.TimeSource;
import io.redcache.internal.time.Nanos;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One cache's time: the server's, unless the user gave the cache a clock of its own. */
public final class StoreClock {
  /** More than two nodes' readings of the server's time differ by. */
  public static final long ERROR = 50 * Nanos.MILLISECOND;

  /** Hazelcast rounds a TTL down to a second, and this leaves at least two. */
  private static final long MARGIN = 3 * Nanos.SECOND;

  /** A server's TTL runs on real time while the user's clock may stand still. */
  private static final long OWN_CLOCK_MARGIN = Nanos.of(Duration.ofDays(1));

  /** Hazelcast counts deadlines in 32-bit seconds, so a longer TTL becomes none. */
  private static final long LONGEST_TTL = Nanos.of(Duration.ofDays(3650));

  private final LongSupplier real;
  private final LongSupplier time;
  private final LongSupplier steady;
  private final long margin;

  public StoreClock(LongSupplier serverTime, @Nullable TimeSource own) {
    real = serverTime;
    if (own == null) {
      time = serverTime;
      steady = System::nanoTime;
      margin = MARGIN;
    } else {
      long origin = originOf(own.nanoTime());
      time = () -> own.nanoTime() - origin;
      steady = time;
      margin = OWN_CLOCK_MARGIN;
    }
  }

  /** The time of entries and leases. */
  public long now() {
    return time.getAsLong();
  }

  /** For measuring spans on this node. The server's time can be set back, and this cannot. */
  public long steadyNow() {
    return steady.getAsLong();
  }

  /** The server's time, which heartbeats use whatever clock the cache has. */
  public long realNow() {
    return real.getAsLong();
  }

  /** Whether the server's TTL removes what is due within seconds, so that no node has to. */
  public boolean isKeptByServer() {
    return margin == MARGIN;
  }

  /** How much longer than needed the server keeps things. */
  public long margin() {
    return margin;
  }

  /** The TTL that keeps something safely past an instant, where zero is for ever. */
  public long ttlMillis(long until) {
    return ttlMillis(until, now(), margin);
  }

  /** As {@link #ttlMillis(long)}, for code that runs on the server. */
  public static long ttlMillis(long until, long now, long margin) {
    if (until >= Nanos.plus(now, LONGEST_TTL)) {
      return 0;
    }
    return ((until > now ? until - now : 0) + margin) / Nanos.MILLISECOND;
  }

  /** Keeps readings away from overflow. Nodes must agree on it, so there are only two to choose. */
  private static long originOf(long reading) {
    return reading < Long.MIN_VALUE / 2 || reading > Long.MAX_VALUE / 2 ? Long.MIN_VALUE : 0;
  }
}

package io.redcache.internal.refresh;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.settings.Implied;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * How long a plain read waits for another caller's put, and how long that caller's lease lasts.
 * Under full protection the lease is a fraction of the wait, so that a caller who throws and says
 * nothing is replaced several times before the others give up.
 */
public final class Patience {
  private static final long USUAL_WAIT = 5 * Nanos.SECOND;
  private static final int LEASES_PER_WAIT = 5;
  private static final int LOADS_PER_WAIT = 4;
  private static final double LOADS_PER_LEASE = 1.5;

  /** Faster loads change nothing, and are not written down, which keeps threads from contending. */
  private static final long SLOW = 100 * Nanos.MILLISECOND;

  private static final double DECAY = 0.9;

  /**
   * How long a slow load counts in full. If other keys' fast loads wiped it out at once, a slow key
   * would get rivals each time, whose late puts would remove its value each time.
   */
  private static final long MEMORY = 10 * Nanos.SECOND;

  private final HibernateKeys hibernateKeys = new HibernateKeys();
  private volatile boolean full;
  private final boolean waitChosen;
  private final long chosenWait;

  /** The slowest recent load of any key. It stands in for that of a key with no entry. */
  private volatile long slowest;

  private volatile long decaysFrom = Long.MIN_VALUE;

  Patience(CacheContext<?, ?> context) {
    full = Implied.isFullyProtected(context.name(), context.configuration());
    context.onReconfigure(
        () -> full = Implied.isFullyProtected(context.name(), context.configuration()));
    waitChosen = context.configuration().getColdKeyWait().isPresent();
    chosenWait = Nanos.orZero(context.configuration().getColdKeyWait());
  }

  public boolean isFull() {
    return full;
  }

  /** Whether full protection covers a key. */
  public boolean protects(Object key) {
    return full && !hibernateKeys.includes(key);
  }

  /** Whether a plain miss of a key with no value stands for election. */
  public boolean electsWhenCold(Object key) {
    return chosenWait > 0 || protects(key);
  }

  /** Zero if reads of the key do not wait. */
  public long waitFor(Object key, @Nullable Entry entry) {
    return waitChosen || !protects(key) ? chosenWait : waitFor(load(entry));
  }

  long coldLease(Object key, @Nullable Entry entry, Lease.Holder holder) {
    long wait = chosenWait > 0 ? chosenWait : USUAL_WAIT;
    if (!protects(key)) {
      return wait;
    }
    long usual = holder == Lease.Holder.LOAD ? wait : wait / LEASES_PER_WAIT;
    return Math.max(usual, Nanos.times(load(entry), LOADS_PER_LEASE));
  }

  void measured(long load, long now) {
    long before = slowest;
    if (!full || Math.max(load, before) <= SLOW) {
      return;
    }
    long decayed = Nanos.times(before, DECAY);
    if (load >= decayed) {
      // What looks like one very slow load may be a write, long after a miss that found nothing.
      slowest = Math.min(load, waitFor(before));
      decaysFrom = now + MEMORY;
    } else if (now >= decaysFrom) {
      slowest = decayed;
    }
  }

  /** The usual wait where loads take this long. */
  static long waitFor(long load) {
    return Math.max(USUAL_WAIT, Nanos.times(load, LOADS_PER_WAIT));
  }

  private long load(@Nullable Entry entry) {
    return Math.max(slowest, entry == null ? 0 : entry.loadNanos());
  }
}

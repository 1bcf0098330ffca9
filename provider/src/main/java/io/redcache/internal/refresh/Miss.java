package io.redcache.internal.refresh;

import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** A plain read that missed, from then until its caller puts the value or gives it up. */
public final class Miss<K> {
  /** The thread of a miss that may be answered on any thread. */
  static final long NO_THREAD = -1;

  private static final long COLD_MEMORY = 60 * Nanos.SECOND;

  final K key;
  private final Attempt attempt;
  private final @Nullable Lease lease;
  private final boolean elected;
  private final boolean guarded;

  /** How many more reads by its thread must miss. Only that thread uses this. */
  int rechecks;

  boolean remembered;

  LoadCap.@Nullable Turn turn;

  /** Whether its put is sure to be a load, and not a later write by the same thread. */
  boolean keptByFramework;

  Miss(K key, Attempt attempt, @Nullable Lease lease, boolean elected, boolean guarded) {
    this.key = key;
    this.attempt = attempt;
    this.lease = lease;
    this.elected = elected;
    this.guarded = guarded;
  }

  public Attempt attempt() {
    return attempt;
  }

  /** The key's lease when it was missed, which may be another caller's. */
  public @Nullable Lease lease() {
    return lease;
  }

  /** Whether this caller won that lease. */
  public boolean isElected() {
    return elected;
  }

  /** Whether its put is dropped if a write or removal has come since. */
  public boolean isGuarded() {
    return guarded;
  }

  /**
   * Whether its put, if dropped, leaves an entry in place. Callers that load one key side by side
   * must not remove each other's values, or under steady traffic the key would never be cached. But
   * a put that comes much later than a load would may be a write, whose loss would leave an old
   * value.
   */
  public boolean yieldsTo(Entry present, long now) {
    long load = present.loadNanos();
    return keptByFramework || (!elected && load > 0 && now - attempt.at() < Patience.waitFor(load));
  }

  /** A slow load ends after its entry has gone, so a refresh is remembered for another lifetime. */
  static long forgetAt(Attempt attempt) {
    Entry seen = attempt.seen();
    return seen == null || attempt.at() >= seen.keptUntil()
        ? Nanos.plus(attempt.at(), COLD_MEMORY)
        : Nanos.plus(
            seen.keptUntil(), Math.max(seen.lifetime().length(), RefreshPolicy.USUAL_LEASE));
  }

  /** A guarded miss is remembered for as long as a store keeps its lease. */
  long forgetAt() {
    return Math.max(
        forgetAt(attempt), guarded && lease != null ? lease.keptUntil() : Long.MIN_VALUE);
  }

  /** An id, because holding the thread would keep a finished one alive. */
  static long currentThread() {
    return Thread.currentThread().getId();
  }
}

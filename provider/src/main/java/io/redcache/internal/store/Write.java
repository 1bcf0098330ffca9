package io.redcache.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * A change to one key, which a store makes in one atomic step if the key meets the condition. It
 * ends the key's lease. Every store must agree with {@link #accepts} and {@link #resultOver}.
 *
 * @param next the new entry, or null to delete
 * @param keepsLifetime whether a live entry hands its times on to {@code next}
 * @param now the instant at which the entry that is there is judged
 */
public record Write(Condition condition, @Nullable Entry next, boolean keepsLifetime, long now) {
  /** Whether the key meets the condition. Only {@link Condition.Leased} looks at the lease. */
  public boolean accepts(@Nullable Entry current, @Nullable Lease lease) {
    if (condition instanceof Condition.Leased leased) {
      return leased.isMetBy(lease);
    }
    if (condition instanceof Condition.Unchanged unchanged) {
      return Entry.unchanged(unchanged.seen(), current);
    }
    if (current == null || !current.isLive(now)) {
      return !(condition instanceof Condition.Holds);
    }
    if (condition instanceof Condition.Holds holds) {
      return isRoutineOver(current)
          && (holds.packed() == null || holds.packed().equals(current.value()));
    }
    return condition instanceof Condition.Routine && isRoutineOver(current);
  }

  /**
   * The entry to store in place of {@code current}. A write that measured no load time keeps the
   * last one, unless that would cost a store a round trip.
   */
  public @Nullable Entry resultOver(@Nullable Entry current) {
    if (next == null || current == null || !current.isLive(now)) {
      return next;
    }
    Entry timed = keepsLifetime ? current : next;
    long load = next.loadNanos() > 0 ? next.loadNanos() : current.loadNanos();
    return !keepsLifetime && load == next.loadNanos()
        ? next
        : next.withTimes(timed.start(), timed.lifetime(), load);
  }

  /** Whether the writer, had it read this live entry, would have asked for the same change. */
  private boolean isRoutineOver(Entry live) {
    if (live.tags() != null) {
      return false;
    }
    if (next == null) {
      return true;
    }
    return keepsLifetime
        ? now < live.refreshAt() && !live.lifetime().missedEarly()
        : !live.lifetime().widened();
  }
}

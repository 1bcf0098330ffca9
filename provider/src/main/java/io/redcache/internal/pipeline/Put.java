package io.redcache.internal.pipeline;

import io.redcache.EntrySettings;
import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.pipeline.Edit.Action;
import io.redcache.internal.refresh.Miss;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import org.jspecify.annotations.Nullable;

/**
 * One value that a caller puts.
 *
 * @param miss the miss that it answers
 * @param attempt from when its load is timed, which may be another thread's miss
 */
record Put<K, V>(
    K key,
    V value,
    Object packed,
    @Nullable EntrySettings settings,
    @Nullable Miss<K> miss,
    @Nullable Attempt attempt) {
  /** The condition that no write has come since its miss, if that had a lease. */
  Condition.@Nullable Leased unbeaten() {
    Lease lease = miss == null ? null : miss.lease();
    if (miss == null || lease == null) {
      return null;
    }
    // Whoever holds the lease now, this put is a caller's, for which the line is enough.
    Lease asCaller =
        lease.holder() != Lease.Holder.LOAD
            ? lease
            : new Lease(
                lease.id(), Lease.Holder.CALLER, lease.until(), lease.renews(), lease.failures());
    return new Condition.Leased(asCaller, miss.attempt().seen());
  }

  boolean isGuarded() {
    return miss != null && miss.isGuarded();
  }

  /** Describes this put in an edit. A miss of an entry that was replaced since times nothing. */
  boolean describe(Edit<K, V> edit) {
    edit.store(Action.PUT, value, packed);
    edit.settings = settings;
    boolean answers =
        attempt != null && (edit.found == null || Entry.unchanged(attempt.seen(), edit.found));
    edit.attempt = answers ? attempt : null;
    edit.madeSince = miss != null && (answers || miss.isGuarded()) ? miss.attempt() : null;
    return true;
  }
}

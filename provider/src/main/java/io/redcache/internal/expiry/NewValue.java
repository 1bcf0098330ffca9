package io.redcache.internal.expiry;

import io.redcache.EntrySettings;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Tags;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Lifetimes} needs to know of a value that is being stored.
 *
 * @param live the entry being updated, or null for a creation
 * @param effect what an earlier early miss means for this write
 * @param attempt the miss that this write answers, if that is known
 * @param own the call's and the policy's settings, or null for the cache's
 */
public record NewValue(
    Object packed,
    @Nullable Entry live,
    Effect effect,
    @Nullable Attempt attempt,
    @Nullable EntrySettings own,
    @Nullable Tags tags) {

  /** How a write to a live entry treats its lifetime. */
  public enum Effect {
    /** As the expiry policy says. */
    UPDATE,
    /** The same, but a refresher's put is still to come, and must renew what this leaves. */
    UPDATE_BEFORE_RENEWAL,
    /** Starts a new lifetime, as a creation would. */
    RENEW
  }
}

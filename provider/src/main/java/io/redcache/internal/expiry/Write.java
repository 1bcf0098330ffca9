package io.redcache.internal.expiry;

import io.redcache.internal.store.Entry;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Lifetimes} needs to know of a value that is being stored.
 *
 * @param live the entry being updated, or null for a creation
 * @param effect what an earlier early miss means for this write
 * @param attempt the miss that this write answers, if that is known
 */
public record Write<K, V>(
    K key, V value, Object packed, @Nullable Entry live, Effect effect, @Nullable Attempt attempt) {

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

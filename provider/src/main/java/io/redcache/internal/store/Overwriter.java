package io.redcache.internal.store;

import org.jspecify.annotations.Nullable;

/** Makes the entry for a {@linkplain Store#overwrite write that needs no old entry}. */
public interface Overwriter {
  /**
   * Returns the entry to store.
   *
   * @param old null if there is none, or if the store saved itself reading it
   */
  Entry entryFor(@Nullable Entry old, Object packed, long now);

  /**
   * Whether the store need not read an entry from {@link #entryFor} when it overwrites that in
   * turn: it holds nothing to carry over, and the next will end no sooner.
   */
  default boolean isRoutine(Entry made) {
    return false;
  }
}

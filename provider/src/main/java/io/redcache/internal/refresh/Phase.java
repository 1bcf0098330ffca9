package io.redcache.internal.refresh;

import io.redcache.internal.store.Entry;
import org.jspecify.annotations.Nullable;

/** Where an entry is in its life. {@link io.redcache.internal.store.Lifetime} draws the line. */
public enum Phase {
  FRESH,
  WINDOW,
  STALE,
  RESERVE,

  /** There is no entry, or it holds no value, or that can no longer be served. */
  GONE;

  public static Phase of(@Nullable Entry entry, long now) {
    if (entry == null || entry.value() == null) {
      return GONE;
    } else if (now < entry.refreshAt()) {
      return FRESH;
    } else if (now < entry.expiresAt()) {
      return WINDOW;
    } else if (now < entry.staleUntil()) {
      return STALE;
    }
    return now < entry.keptUntil() ? RESERVE : GONE;
  }
}

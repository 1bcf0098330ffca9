package io.redcache.internal.event;

import io.redcache.internal.store.Entry;
import java.util.ArrayList;
import java.util.List;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened to a key, as the specification sees it.
 *
 * @param entry the new entry, or the one that was removed or expired
 * @param old the entry that was there before, if the event has one
 */
public record Change(EventType type, Entry entry, @Nullable Entry old) {

  /** What it means that {@code after} replaced {@code before} at {@code now}, on any node. */
  public static List<Change> between(@Nullable Entry before, @Nullable Entry after, long now) {
    List<Change> changes = new ArrayList<>(2);
    if (after != null
        && after.value() != null
        && after.lifetime().length() > 0
        && !after.isLive(now)) {
      return changes; // The entry was made to expire, which listeners hear when it is reclaimed.
    }
    Entry live = before != null && before.isLive(now) ? before : null;
    if (before != null && before.value() != null && live == null) {
      changes.add(new Change(EventType.EXPIRED, before, before));
    }
    if (after != null && after.value() != null) {
      changes.add(new Change(live == null ? EventType.CREATED : EventType.UPDATED, after, live));
    } else if (live != null) {
      changes.add(new Change(EventType.REMOVED, live, live));
    }
    return changes;
  }
}

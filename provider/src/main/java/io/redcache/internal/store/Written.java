package io.redcache.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * What became of a {@link Write}.
 *
 * @param found the entry that did not meet the condition, whatever its age; otherwise null
 */
public record Written(Status status, @Nullable Entry found) {
  public static final Written OVER_NOTHING = new Written(Status.OVER_NOTHING, null);
  public static final Written OVER_LIVE = new Written(Status.OVER_LIVE, null);
  public static final Written OVER_EXPIRED = new Written(Status.OVER_EXPIRED, null);
  public static final Written LOCKED = new Written(Status.LOCKED, null);

  /** Whether the write was made, and if so what it replaced. */
  public enum Status {
    /** There was no value, or a store that stored an entry would need a round trip to tell. */
    OVER_NOTHING,
    OVER_LIVE,
    OVER_EXPIRED,
    /** Not made: the key did not meet the condition. */
    REFUSED,
    /** Not made: some thread, perhaps this one, has the key locked. */
    LOCKED
  }

  public static Written over(@Nullable Entry before, long now) {
    if (before == null || before.value() == null) {
      return OVER_NOTHING;
    }
    return before.isLive(now) ? OVER_LIVE : OVER_EXPIRED;
  }

  public static Written refused(@Nullable Entry found) {
    return new Written(Status.REFUSED, found);
  }

  public boolean wasMade() {
    return status != Status.REFUSED && status != Status.LOCKED;
  }
}

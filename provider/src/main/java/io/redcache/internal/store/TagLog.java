package io.redcache.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest removals by tag in one shared cache, in order. Each node replays it into its own
 * memory. A store creates the log on first use, so a cache without tags pays nothing.
 */
public interface TagLog {
  /** How many marks a log keeps. */
  int LENGTH = 4_096;

  /**
   * A place in a log.
   *
   * @param epoch a random number other than zero, drawn anew whenever the log is found missing
   * @param sequence how many marks have been appended in that epoch
   */
  record Position(long epoch, long sequence) {}

  /**
   * One removal or expiry.
   *
   * @param at its instant on the store's clock
   */
  record Mark(String tag, boolean removes, long at) {}

  /**
   * The end of a log.
   *
   * @param marks consecutive, of which the last has the sequence of {@code end}
   */
  record Page(Position end, List<Mark> marks) {}

  /**
   * The marks after a position, or all that are kept if it is null, too old or of another epoch.
   */
  Page read(@Nullable Position after);

  /** Appends a mark, and then answers as {@link #read}. */
  Page append(Mark mark, @Nullable Position after);
}

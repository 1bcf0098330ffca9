package io.redcache;

/**
 * How a cache chooses the caller that refreshes an entry.
 *
 * <p>A mode changes only {@code get}, {@code getAll} and the loading reads of {@link RedCache}, and
 * only for entries with a finite lifetime that reads do not extend.
 */
public enum RefreshMode {
  /**
   * Random Early Detection with an election, and the default. Past the threshold, a read misses
   * with a probability that rises from 0 to 1 at expiry. The first to do so becomes the refresher,
   * and the others go on hitting.
   */
  RED,

  /**
   * The first read after expiry misses and becomes the refresher. The others get the stale value
   * until it writes, for at most {@linkplain RedCacheConfiguration#setMaxStale maxStale}.
   */
  BUSY_LOCK,

  /**
   * As {@link #RED}, but each entry's window follows its measured load time, and widens or narrows
   * according to how its refreshes end.
   */
  ADAPTIVE,

  /**
   * The textbook algorithm: every read draws on its own, with no election, so reads go on missing
   * while the first of them reloads.
   */
  CLASSIC_RED,

  /**
   * No early miss and no stale value: exactly the specification. Use it where an entry's absence
   * means something, as with tokens, locks and deduplication.
   */
  OFF
}

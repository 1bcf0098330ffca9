package io.redcache;

import java.time.Duration;
import java.util.Optional;

/**
 * What {@link RedCache#inspect(Object)} saw of one key. It never holds the value. Later releases
 * may add components, so do not create one.
 *
 * @param phase where the entry is in its life
 * @param age the time since its lifetime began, which under an idle timeout alone is its last use;
 *     an eternal entry does not keep this
 * @param expiresIn the time until it expires, which is negative afterwards; empty if it is eternal
 * @param lastLoadTime how long its last measured load took
 * @param lease who is refreshing it
 * @param failures how many of its loads in a row have failed
 */
public record KeyInspection(
    Phase phase,
    Optional<Duration> age,
    Optional<Duration> expiresIn,
    Optional<Duration> lastLoadTime,
    Lease lease,
    int failures) {

  /** Where an entry is in its life. */
  public enum Phase {
    /** Every read hits. */
    FRESH,
    /** Past the threshold, so a read may miss early. */
    WINDOW,
    /** Expired, and served while it is being refreshed. */
    STALE,
    /** Expired, and served only if loads fail. */
    RESERVE,
    /** The cache remembers that a loader found no value. */
    CACHED_ABSENCE,
    /** There is nothing to serve. */
    ABSENT
  }

  /** Who has a key's lease. */
  public enum Lease {
    /** Nobody, or it has run out. */
    NONE,
    /** A caller that missed and is expected to put. */
    CALLER,
    /** A load that the cache runs. */
    LOAD,
    /** Nobody, until the pause after a failed load ends. */
    BACKOFF
  }
}

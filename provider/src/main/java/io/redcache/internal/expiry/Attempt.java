package io.redcache.internal.expiry;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.TagLog;
import org.jspecify.annotations.Nullable;

/**
 * The miss that a write answers. The time between the two is the key's load time.
 *
 * @param seen the entry that the miss found, which may have been reclaimed since
 * @param at when the read missed
 * @param marks how far removals by tag had come by then
 */
public record Attempt(@Nullable Entry seen, long at, TagLog.Position marks) {

  /**
   * Whether this refresh, ending at {@code now}, should have ended before an expiry and did not.
   */
  public boolean isLate(long now) {
    return seen != null && seen.lifetime().window() > 0 && now >= seen.expiresAt();
  }
}

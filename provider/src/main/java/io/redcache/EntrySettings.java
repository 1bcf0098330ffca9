package io.redcache;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What an {@link EntryPolicy} changes for one entry. Instances are immutable. */
public final class EntrySettings {
  private static final EntrySettings DEFAULTS = new EntrySettings(null, null, null);

  private final @Nullable Double dropThreshold;
  private final @Nullable Duration timeToLive;
  private final @Nullable Duration maxStale;

  private EntrySettings(
      @Nullable Double dropThreshold, @Nullable Duration timeToLive, @Nullable Duration maxStale) {
    this.dropThreshold = dropThreshold;
    this.timeToLive = timeToLive;
    this.maxStale = maxStale;
  }

  /** {@return settings that leave everything to the cache} */
  public static EntrySettings defaults() {
    return DEFAULTS;
  }

  /**
   * Sets the share of the lifetime after which early misses begin. In {@link RefreshMode#ADAPTIVE}
   * it is the earliest point at which they may.
   *
   * @param dropThreshold from 0 to 1, where 1 means never
   * @return a copy with that threshold
   */
  public EntrySettings withDropThreshold(double dropThreshold) {
    return new EntrySettings(Ranges.share("dropThreshold", dropThreshold), timeToLive, maxStale);
  }

  /**
   * Sets the lifetime that this write starts, in place of the expiry policy's.
   *
   * @param timeToLive zero or more
   * @return a copy with that lifetime
   */
  public EntrySettings withTimeToLive(Duration timeToLive) {
    return new EntrySettings(dropThreshold, Ranges.notNegative("timeToLive", timeToLive), maxStale);
  }

  /**
   * Sets how long past expiry the value may be served. The bound also holds while loads fail.
   *
   * @param maxStale zero or more
   * @return a copy with that bound
   */
  public EntrySettings withMaxStale(Duration maxStale) {
    return new EntrySettings(dropThreshold, timeToLive, Ranges.notNegative("maxStale", maxStale));
  }

  /** {@return the entry's threshold, if it has its own} */
  public OptionalDouble getDropThreshold() {
    return dropThreshold == null ? OptionalDouble.empty() : OptionalDouble.of(dropThreshold);
  }

  /** {@return the entry's lifetime, if it has its own} */
  public Optional<Duration> getTimeToLive() {
    return Optional.ofNullable(timeToLive);
  }

  /** {@return the entry's stale bound, if it has its own} */
  public Optional<Duration> getMaxStale() {
    return Optional.ofNullable(maxStale);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EntrySettings that
        && Objects.equals(dropThreshold, that.dropThreshold)
        && Objects.equals(timeToLive, that.timeToLive)
        && Objects.equals(maxStale, that.maxStale);
  }

  @Override
  public int hashCode() {
    return Objects.hash(dropThreshold, timeToLive, maxStale);
  }

  @Override
  public String toString() {
    return "EntrySettings[dropThreshold=%s, timeToLive=%s, maxStale=%s]"
        .formatted(dropThreshold, timeToLive, maxStale);
  }
}

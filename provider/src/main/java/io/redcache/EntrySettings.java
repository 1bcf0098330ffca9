package io.redcache;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link EntryPolicy}, or a single call, changes for one entry. Instances are immutable.
 */
public final class EntrySettings {
  private static final int MAX_TAGS = 16;
  private static final int MAX_TAG_LENGTH = 256;
  private static final EntrySettings DEFAULTS = new EntrySettings(null, null, null, List.of());

  private final @Nullable Double dropThreshold;
  private final @Nullable Duration timeToLive;
  private final @Nullable Duration maxStale;
  private final List<String> tags;

  private EntrySettings(
      @Nullable Double dropThreshold,
      @Nullable Duration timeToLive,
      @Nullable Duration maxStale,
      List<String> tags) {
    this.dropThreshold = dropThreshold;
    this.timeToLive = timeToLive;
    this.maxStale = maxStale;
    this.tags = tags;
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
    return new EntrySettings(
        Ranges.share("dropThreshold", dropThreshold), timeToLive, maxStale, tags);
  }

  /**
   * Sets the lifetime that this write starts, in place of the expiry policy's.
   *
   * @param timeToLive zero or more
   * @return a copy with that lifetime
   */
  public EntrySettings withTimeToLive(Duration timeToLive) {
    return new EntrySettings(
        dropThreshold, Ranges.notNegative("timeToLive", timeToLive), maxStale, tags);
  }

  /**
   * Sets how long past expiry the value may be served. The bound also holds while loads fail.
   *
   * @param maxStale zero or more
   * @return a copy with that bound
   */
  public EntrySettings withMaxStale(Duration maxStale) {
    return new EntrySettings(
        dropThreshold, timeToLive, Ranges.notNegative("maxStale", maxStale), tags);
  }

  /**
   * Adds tags, by which {@link RedCache#removeTagged} and {@link RedCache#expireTagged} find the
   * entry.
   *
   * @param tags any texts of up to 256 characters, and up to 16 in all
   * @return a copy with those tags too
   */
  public EntrySettings withTags(String... tags) {
    Set<String> all = new LinkedHashSet<>(this.tags);
    for (String tag : Ranges.present("tags", tags)) {
      all.add(checkTag(tag));
      Ranges.require(all.size() <= MAX_TAGS, "the number of tags", "at most " + MAX_TAGS, "more");
    }
    return new EntrySettings(dropThreshold, timeToLive, maxStale, List.copyOf(all));
  }

  /** {@return the entry's tags, each once} */
  public List<String> getTags() {
    return tags;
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
        && Objects.equals(maxStale, that.maxStale)
        && Set.copyOf(tags).equals(Set.copyOf(that.tags));
  }

  @Override
  public int hashCode() {
    return Objects.hash(dropThreshold, timeToLive, maxStale, Set.copyOf(tags));
  }

  @Override
  public String toString() {
    return "EntrySettings[dropThreshold=%s, timeToLive=%s, maxStale=%s, tags=%s]"
        .formatted(dropThreshold, timeToLive, maxStale, tags);
  }

  /** Returns the tag, or throws {@link IllegalArgumentException} without quoting it. */
  private static String checkTag(@Nullable String tag) {
    if (tag == null) {
      throw new NullPointerException("A tag must not be null");
    }
    if (tag.length() > MAX_TAG_LENGTH) {
      throw new IllegalArgumentException(
          "A tag must have at most " + MAX_TAG_LENGTH + " characters, but had " + tag.length());
    }
    // A shared store could not give such a tag back as it was.
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(tag)) {
      throw new IllegalArgumentException("A tag must be text, but held half of a surrogate pair");
    }
    return tag;
  }
}

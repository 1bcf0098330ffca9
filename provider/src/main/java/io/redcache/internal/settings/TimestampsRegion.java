package io.redcache.internal.settings;

import io.redcache.OutageMode;
import io.redcache.RedCacheConfiguration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import javax.cache.expiry.EternalExpiryPolicy;

/**
 * Hibernate's update-timestamps region. Hibernate reads a missing timestamp as "never updated", so
 * any miss on an entry of this cache lets a cached query return rows from before a commit.
 */
public final class TimestampsRegion {
  static final String REASON =
      "Hibernate's update-timestamps region must never lose an entry, or cached queries would"
          + " return old rows";

  static final String NEAR_CACHES = "redcache.near-cache.caches";

  private static final List<String> NAMES =
      List.of(
          "default-update-timestamps-region",
          "org.hibernate.cache.spi.TimestampsRegion",
          "org.hibernate.cache.spi.UpdateTimestampsCache",
          "org.hibernate.cache.UpdateTimestampsCache");

  private TimestampsRegion() {}

  /** Matches the current and legacy names, with or without a region prefix. */
  public static boolean isNamed(String cacheName) {
    return NAMES.stream()
        .anyMatch(name -> cacheName.equals(name) || cacheName.endsWith("." + name));
  }

  static boolean isListed(String cacheNames) {
    return Arrays.stream(cacheNames.split(","))
        .map(String::strip)
        .anyMatch(TimestampsRegion::isNamed);
  }

  static boolean takesDefault(CacheKey key) {
    return key == CacheKey.STATISTICS || key == CacheKey.STORE_BY_VALUE;
  }

  /** Whether a key may name the region. Full protection may, because it gives way there. */
  static boolean accepts(CacheKey key, RedCacheConfiguration<?, ?> alone) {
    return takesDefault(key)
        || key == CacheKey.PROTECTION
        || alone.getOnOutage().equals(Optional.of(OutageMode.FAIL));
  }

  static void check(String cacheName, RedCacheConfiguration<?, ?> fromCode) {
    boolean eternal = fromCode.getExpiryPolicyFactory().create() instanceof EternalExpiryPolicy;
    boolean bounded =
        Stream.of(
                fromCode.getMaximumSize(), fromCode.getMaximumWeight(), fromCode.getMaximumBytes())
            .anyMatch(OptionalLong::isPresent);
    if (fromCode.getOnOutage().equals(Optional.of(OutageMode.LOAD))) {
      throw new IllegalArgumentException(
          "Cache '" + cacheName + "': " + REASON + "; leave onOutage unset");
    }
    if (!eternal || bounded) {
      throw new IllegalArgumentException(
          "Cache '" + cacheName + "': " + REASON + "; remove its expiry policy and size limit");
    }
  }
}

package io.redcache.internal.settings;

import io.redcache.OutageMode;
import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import java.util.Arrays;
import java.util.Optional;

/** The settings of one cache: the last part of a key, and the setter that it stands for. */
public enum CacheKey {
  /** Stands for {@code setRefreshMode}. */
  MODE,
  /** Stands for {@code setTimeToLive}. */
  TTL,
  /** Stands for {@code setDropThreshold}. */
  THRESHOLD,
  /** Stands for {@code setMaxStale}. */
  MAX_STALE,
  /** Stands for {@code setLeaseTimeout}. */
  LEASE_TIMEOUT,
  /** Stands for {@code setMaximumSize}. */
  MAX_SIZE,
  /** Stands for {@code setStaleOnError}. */
  STALE_ON_ERROR,
  /** Stands for {@code setBackgroundRefresh}. */
  BACKGROUND_REFRESH,
  /** Stands for {@code setSoftTimeout}. */
  SOFT_TIMEOUT,
  /** Stands for {@code setHardTimeout}. */
  HARD_TIMEOUT,
  /** Stands for {@code setColdKeyWait}. */
  COLD_KEY_WAIT,
  /** Stands for {@code setLifetimeJitter}. */
  LIFETIME_JITTER,
  /** Stands for {@code setMaxConcurrentRefreshes}. */
  MAX_CONCURRENT_REFRESHES,
  /** Stands for {@code setNegativeTimeToLive}. */
  NEGATIVE_TTL,
  /** Stands for {@code setStatisticsEnabled}. */
  STATISTICS,
  /** Stands for {@code setStoreByValue}. */
  STORE_BY_VALUE,
  /** Stands for {@code setProtection}. */
  PROTECTION,
  /** Stands for {@code setOnOutage}. */
  ON_OUTAGE,
  /** Stands for {@code setMaxConcurrentLoads}. */
  MAX_CONCURRENT_LOADS,
  /** Stands for {@code setMaximumBytes}. */
  MAX_BYTES,
  /** Stands for {@code setIdleTimeout}. */
  IDLE_TIMEOUT;

  /** {@return the setting as it is written, such as {@code max-stale}} */
  public String word() {
    return Values.word(this);
  }

  static Optional<CacheKey> named(String word) {
    return Arrays.stream(values()).filter(key -> key.word().equals(word)).findFirst();
  }

  /** Whether {@code none} lifts a default, for a bound that no other value turns off. */
  boolean acceptsNone() {
    return switch (this) {
      case TTL,
          MAX_SIZE,
          SOFT_TIMEOUT,
          HARD_TIMEOUT,
          MAX_CONCURRENT_REFRESHES,
          MAX_CONCURRENT_LOADS,
          MAX_BYTES,
          IDLE_TIMEOUT ->
          true;
      default -> false;
    };
  }

  /**
   * Returns a configuration that sets this setting alone, or nothing at all for {@code none}.
   *
   * @throws IllegalArgumentException saying what is accepted
   */
  RedCacheConfiguration<Object, Object> parse(String text) {
    RedCacheConfiguration<Object, Object> only = new RedCacheConfiguration<>();
    if (acceptsNone() && Values.isNone(text)) {
      return only;
    }
    return switch (this) {
      case MODE -> only.setRefreshMode(Values.choice(text, RefreshMode.class));
      case TTL -> only.setTimeToLive(Values.duration(text));
      case THRESHOLD -> only.setDropThreshold(Values.share(text));
      case MAX_STALE -> only.setMaxStale(Values.duration(text));
      case LEASE_TIMEOUT -> only.setLeaseTimeout(Values.duration(text));
      case MAX_SIZE -> only.setMaximumSize(Values.number(text, 1, Long.MAX_VALUE));
      case STALE_ON_ERROR -> only.setStaleOnError(Values.duration(text));
      case BACKGROUND_REFRESH -> only.setBackgroundRefresh(Values.flag(text));
      case SOFT_TIMEOUT -> only.setSoftTimeout(Values.duration(text));
      case HARD_TIMEOUT -> only.setHardTimeout(Values.duration(text));
      case COLD_KEY_WAIT -> only.setColdKeyWait(Values.duration(text));
      case LIFETIME_JITTER -> only.setLifetimeJitter(Values.share(text));
      case MAX_CONCURRENT_REFRESHES ->
          only.setMaxConcurrentRefreshes((int) Values.number(text, 1, Integer.MAX_VALUE));
      case NEGATIVE_TTL -> only.setNegativeTimeToLive(Values.duration(text));
      case PROTECTION -> only.setProtection(Values.choice(text, Protection.class));
      case ON_OUTAGE -> only.setOnOutage(Values.choice(text, OutageMode.class));
      case MAX_CONCURRENT_LOADS ->
          only.setMaxConcurrentLoads((int) Values.number(text, 1, Integer.MAX_VALUE));
      case MAX_BYTES -> only.setMaximumBytes(Values.bytes(text));
      case IDLE_TIMEOUT -> only.setIdleTimeout(Values.duration(text));
      case STATISTICS -> only.setStatisticsEnabled(Values.flag(text));
      case STORE_BY_VALUE -> only.setStoreByValue(Values.flag(text));
    };
  }
}

package io.redcache;

import java.util.Set;

/**
 * The settings that RedCache adds. Serialized configurations hold these names: never rename one.
 */
enum Setting {
  REFRESH_MODE,
  TIME_TO_LIVE,
  DROP_THRESHOLD,
  MAX_STALE,
  LEASE_TIMEOUT,
  MAXIMUM_SIZE,
  STALE_ON_ERROR,
  BACKGROUND_REFRESH,
  REFRESH_EXECUTOR,
  SOFT_TIMEOUT,
  HARD_TIMEOUT,
  COLD_KEY_WAIT,
  LIFETIME_JITTER,
  MAX_CONCURRENT_REFRESHES,
  NEGATIVE_TIME_TO_LIVE,
  ENTRY_POLICY,
  TIME_SOURCE,
  RANDOM_SOURCE,
  PROTECTION,
  ON_OUTAGE,
  MAX_CONCURRENT_LOADS,
  MAXIMUM_WEIGHT,
  WEIGHER,
  MAXIMUM_BYTES,
  IDLE_TIMEOUT;

  /** Those that stand for the expiry policy. */
  static final Set<Setting> EXPIRY = Set.of(TIME_TO_LIVE, IDLE_TIMEOUT);
}

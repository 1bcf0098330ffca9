package io.redcache.internal.settings;

import io.redcache.OutageMode;
import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;

/** What a configuration implies without saying it. Ask once, when a cache is created or changed. */
public final class Implied {
  private Implied() {}

  /** Whether full protection was asked for and has nothing to give way to. */
  public static boolean isFullyProtected(
      String cacheName, RedCacheConfiguration<?, ?> configuration) {
    return configuration.getProtection() == Protection.FULL
        && configuration.getRefreshMode() != RefreshMode.OFF
        && !TimestampsRegion.isNamed(cacheName)
        && !hasIdleTimeout(configuration);
  }

  /**
   * Whether the cache carries on while its store is down. Where full protection gives way it does
   * not imply this either: the stand-in would report a live login as absent, and forget a new one
   * when the store is back.
   */
  public static boolean loadsInOutage(String cacheName, RedCacheConfiguration<?, ?> configuration) {
    return configuration
        .getOnOutage()
        .map(mode -> mode == OutageMode.LOAD)
        .orElseGet(() -> isFullyProtected(cacheName, configuration));
  }

  /** Whether a threshold was set, even if to its default. */
  public static boolean hasThreshold(RedCacheConfiguration<?, ?> configuration) {
    return CacheKey.THRESHOLD.chosenIn(configuration).isPresent();
  }

  private static boolean hasIdleTimeout(RedCacheConfiguration<?, ?> configuration) {
    ExpiryPolicy policy = configuration.getExpiryPolicyFactory().create();
    return policy instanceof AccessedExpiryPolicy || policy instanceof TouchedExpiryPolicy;
  }
}

package io.redcache.spring;

import io.redcache.OutageMode;
import io.redcache.Protection;
import io.redcache.RefreshMode;
import java.time.Duration;

/**
 * The keys under {@code redcache.caches.<name>}, for IDEs alone. Configuration metadata cannot
 * describe the keys below a map's key, so they complete them from the type of the map's values.
 */
record CacheSettings(
    Protection protection,
    Duration ttl,
    Duration idleTimeout,
    RefreshMode mode,
    String threshold,
    Duration maxStale,
    Duration leaseTimeout,
    Long maxSize,
    String maxBytes,
    Duration staleOnError,
    Boolean backgroundRefresh,
    Duration softTimeout,
    Duration hardTimeout,
    Duration coldKeyWait,
    String lifetimeJitter,
    Integer maxConcurrentRefreshes,
    Integer maxConcurrentLoads,
    Duration negativeTtl,
    OutageMode onOutage,
    Boolean statistics,
    Boolean storeByValue,
    String codec) {}

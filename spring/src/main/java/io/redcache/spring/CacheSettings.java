package io.redcache.spring;

import io.redcache.RefreshMode;
import java.time.Duration;

/**
 * The keys under {@code redcache.caches.<name>}, for IDEs alone. Configuration metadata cannot
 * describe the keys below a map's key, so they complete them from the type of the map's values.
 */
record CacheSettings(
    RefreshMode mode,
    Duration ttl,
    String threshold,
    Duration maxStale,
    Duration leaseTimeout,
    Long maxSize,
    Duration staleOnError,
    Boolean backgroundRefresh,
    Duration softTimeout,
    Duration hardTimeout,
    Duration coldKeyWait,
    String lifetimeJitter,
    Integer maxConcurrentRefreshes,
    Duration negativeTtl,
    Boolean statistics,
    Boolean storeByValue) {}

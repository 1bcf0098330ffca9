package io.redcache.remote.internal.server;

import io.redcache.internal.statistics.Statistics;
import java.util.OptionalLong;

/**
 * What a server is told of a cache. The names are users' text, and need escaping.
 *
 * @param statistics where to count evictions
 */
public record CacheSpec(
    String namespace,
    String cacheName,
    OptionalLong maximumSize,
    StoreClock clock,
    Statistics statistics) {}

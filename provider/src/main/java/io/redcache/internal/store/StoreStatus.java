package io.redcache.internal.store;

/**
 * Where a manager's entries live, and whether they could be reached when last tried.
 *
 * @param kind such as {@code local} or {@code redis}
 */
public record StoreStatus(String kind, boolean reachable) {}

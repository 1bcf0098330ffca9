package io.redcache.internal.time;

import io.redcache.TimeSource;

/** A clock whose instants mean something to others, so a store uses its readings as they are. */
@FunctionalInterface
public interface SharedClock extends TimeSource {}

/** A cache's counters and timers. Uses only the public API. */
@NullMarked
package io.redcache.internal.statistics;

import org.jspecify.annotations.NullMarked;

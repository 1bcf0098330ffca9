package io.redcache.internal.refresh;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import org.jspecify.annotations.Nullable;

/**
 * A caller's try to become a key's refresher.
 *
 * @param seen the entry that the caller read
 * @param previous the lease to replace
 * @param lease the caller's lease, if it wins
 * @param at when the caller read the entry
 */
public record Bid(@Nullable Entry seen, @Nullable Lease previous, Lease lease, long at) {}

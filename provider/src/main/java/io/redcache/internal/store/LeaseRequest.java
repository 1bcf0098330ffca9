package io.redcache.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * A caller's try to take a key's lease.
 *
 * @param seen the entry that the caller read
 * @param previous the lease to replace, or null if the caller expects there to be none
 * @param lease the caller's lease, if it wins
 * @param at when the caller read the entry
 */
public record LeaseRequest(@Nullable Entry seen, @Nullable Lease previous, Lease lease, long at) {}

/**
 * A shared server made of Hazelcast maps. Uses {@code cluster}, {@code member} and {@code format}.
 *
 * <p>Each step has two forms: {@code ProcessorSteps} where every member has our classes, and {@code
 * StockSteps} where one has not. Nodes may use different forms at one time, and release 1.0.0 has
 * only the second. They are safe together because both keep to three rules:
 *
 * <ol>
 *   <li>Nothing changes an entry while another holds its key's lock.
 *   <li>A write has a new token, which ends the lease. A removal deletes the lease record first,
 *       under the key's lock, unless it sees in the same step that there is none.
 *   <li>A load is stored by a step, or under a lock, that has found its lease in place.
 * </ol>
 */
@NullMarked
package io.redcache.hazelcast.internal.store;

import org.jspecify.annotations.NullMarked;

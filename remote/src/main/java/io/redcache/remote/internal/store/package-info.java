/**
 * The store for any shared server. Uses {@code outage}, {@code server}, {@code codec} and {@code
 * format}.
 *
 * <h2>The cluster's lease</h2>
 *
 * <p>A key has at most one lease record on the server. {@code Leases} takes part for this node.
 *
 * <pre>
 *           elect                 fail                  elect, after the deadline
 * none ----------&gt; CALLER, LOAD --------&gt; BACKOFF -------------------------------&gt; CALLER, LOAD
 *                  LOAD, 4 s without a heartbeat: read as CALLER, so its deadline counts again
 * any state -- a write, removal, clear or release --&gt; none
 * </pre>
 *
 * <p>Invariants:
 *
 * <ol>
 *   <li>A lease changes only by a swap that names the id it replaces, so of the nodes that saw one
 *       state, one wins.
 *   <li>An election also names the token of the entry that the caller read.
 *   <li>A load is stored only in the same atomic step that finds its lease in place.
 *   <li>Every write and removal ends the lease. Touches, reclaims and evictions do not.
 *   <li>This node's memory of a lease only spares it an election. It never grants one.
 * </ol>
 *
 * <p>The races that these prevent:
 *
 * <ul>
 *   <li>A caller reads an old entry, the refresher publishes, and the caller finds the lease free.
 *       Its token is out of date (2), so it gets the new entry and does not load again.
 *   <li>A removal or put lands during a load. The load's older value is refused (3, 4).
 *   <li>A node stalls, another takes over its lease, and the first wakes. Its heartbeat and its
 *       value both name a lease that is gone (1, 3).
 *   <li>A heartbeat is in flight as its load fails. It is accepted only over a {@code LOAD}, so it
 *       cannot undo the backoff.
 *   <li>An entry is reclaimed during its slow refresh. The lease stays (4), so the readers of the
 *       now absent key wait for that load.
 * </ul>
 */
@NullMarked
package io.redcache.remote.internal.store;

import org.jspecify.annotations.NullMarked;

/**
 * Runs each key's load once, for all who ask. {@link io.redcache.internal.load.Loads} is the way
 * in. Uses {@code pipeline}, {@code refresh} and what they use.
 *
 * <h2>The life of a load</h2>
 *
 * <pre>
 *   listed --- elected --- queued --- in its loader --- ending --- finished
 *      |                     |              |
 *      +-- lost              +-- refused    +-- timed out          (each goes on to "ending")
 * </pre>
 *
 * <ol>
 *   <li><b>Listed.</b> A {@link io.redcache.internal.load.LoadCandidate} lists its load under the
 *       id of a new lease, before it asks for that lease.
 *   <li><b>Elected.</b> Its caller is now the <i>leader</i>, and must run or abandon it. Other
 *       callers find it through the lease, and <i>follow</i> it.
 *   <li><b>Queued</b>, if it waits for the executor or for a turn under the cap.
 *   <li><b>In its loader</b>, alone or in a batch. No lock is held.
 *   <li><b>Ending.</b> The loader's return, its failure and the hard timeout race to end it, and
 *       one wins. That one publishes the value, or turns the lease into a pause.
 *   <li><b>Finished.</b> It is unlisted, and its callers get the result.
 * </ol>
 *
 * <h2>Invariants, and the races that they prevent</h2>
 *
 * <ul>
 *   <li>A load is listed from before its lease is taken until after that is gone. So a load's lease
 *       with nothing listed belongs to another node, and is never a local load about to appear.
 *   <li>A load is found only through the key's present lease, which any write or removal ends. So a
 *       read that begins after a removal cannot join a load that began before it.
 *   <li>A value is published only while its lease stands, so a slow load cannot undo a later write.
 *   <li>Every elected load gets a result, whatever is thrown on the way, so no follower hangs.
 *   <li>A caller runs the loads that it leads before it waits for any other, so two bulk reads
 *       cannot wait for each other. {@code Waits} breaks the cycles that loaders can still form.
 * </ul>
 */
@NullMarked
package io.redcache.internal.load;

import org.jspecify.annotations.NullMarked;

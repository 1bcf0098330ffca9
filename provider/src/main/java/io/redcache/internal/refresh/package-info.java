/**
 * Who refreshes a key, and when. Uses {@code expiry}, {@code context} and what they use.
 *
 * <h2>The life of a lease</h2>
 *
 * <pre>
 *            elect                     put or load is stored, or any write or removal
 *   none ------------&gt; CALLER or LOAD ------------------------------------------------&gt; none
 *                        |       ^
 *    release, failure,   |       | elect, once the pause or a caller's time is over,
 *    or time runs out    v       | or at once if there is no value to serve
 *                      BACKOFF, or CALLER run out
 * </pre>
 *
 * <ul>
 *   <li>A key has one lease, and only the store's elect step grants it, on condition that the entry
 *       is still the one that the caller read. So a reader who saw an old entry cannot start a
 *       second refresh after the first has written.
 *   <li>A lease that replaces another keeps its <i>line</i>, and a write ends the line. A put that
 *       finds the line of its miss unbroken knows that nothing overtook it, even if it was slow.
 *   <li>A lease that has run out stays as the record of its attempt. It carries the count of
 *       failures, and the promise that the next put renews the lifetime.
 * </ul>
 */
@NullMarked
package io.redcache.internal.refresh;

import org.jspecify.annotations.NullMarked;

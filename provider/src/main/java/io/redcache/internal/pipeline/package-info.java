/**
 * The one path by which entries change: writer, expiry, store, statistics, events. Uses {@code
 * refresh}, {@code event} and what they use.
 */
@NullMarked
package io.redcache.internal.pipeline;

import org.jspecify.annotations.NullMarked;

/**
 * Races explored by Lincheck. Uses {@code testing}, and the provider's internals to stop its
 * threads.
 */
@NullMarked
package io.redcache.concurrency;

import org.jspecify.annotations.NullMarked;

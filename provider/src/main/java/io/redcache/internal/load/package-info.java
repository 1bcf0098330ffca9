/** Runs loaders, one load for each key at a time. Uses {@code pipeline} and what that uses. */
@NullMarked
package io.redcache.internal.load;

import org.jspecify.annotations.NullMarked;

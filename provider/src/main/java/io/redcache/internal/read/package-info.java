/** The reads that may miss early or serve stale. Uses {@code load} and what that uses. */
@NullMarked
package io.redcache.internal.read;

import org.jspecify.annotations.NullMarked;

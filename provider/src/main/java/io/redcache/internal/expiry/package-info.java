/** Decides each entry's lifetime and window. Uses {@code context} and what that uses. */
@NullMarked
package io.redcache.internal.expiry;

import org.jspecify.annotations.NullMarked;

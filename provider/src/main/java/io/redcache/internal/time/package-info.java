/** Saturating time arithmetic and a manager's background threads. Uses no other package. */
@NullMarked
package io.redcache.internal.time;

import org.jspecify.annotations.NullMarked;

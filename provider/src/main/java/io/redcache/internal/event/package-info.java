/** Delivers entry events to listeners. Uses {@code context} and what that uses. */
@NullMarked
package io.redcache.internal.event;

import org.jspecify.annotations.NullMarked;

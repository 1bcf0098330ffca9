/** What all parts of one cache share. Uses {@code store} and what that uses. */
@NullMarked
package io.redcache.internal.context;

import org.jspecify.annotations.NullMarked;

/** The store that keeps entries on this JVM's heap. Uses {@code store} and what that uses. */
@NullMarked
package io.redcache.internal.local;

import org.jspecify.annotations.NullMarked;

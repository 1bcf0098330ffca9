/** Turning keys and values into bytes and back. Uses {@code format}. */
@NullMarked
package io.redcache.hazelcast.internal.codec;

import org.jspecify.annotations.NullMarked;

/** Turning keys and values into bytes and back. Uses {@code format} and {@code json}. */
@NullMarked
package io.redcache.remote.internal.codec;

import org.jspecify.annotations.NullMarked;

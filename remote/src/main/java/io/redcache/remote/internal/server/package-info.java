/**
 * What a shared server must do, in bytes. A module such as the one for Hazelcast implements {@link
 * io.redcache.remote.internal.server.Server}, and gets the rest from {@code store}. Uses {@code
 * format}.
 */
@NullMarked
package io.redcache.remote.internal.server;

import org.jspecify.annotations.NullMarked;

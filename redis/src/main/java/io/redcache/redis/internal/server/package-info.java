/**
 * A shared store's server on Redis: the names of its keys, and one Lua script for each step. Uses
 * {@code client}.
 */
@NullMarked
package io.redcache.redis.internal.server;

import org.jspecify.annotations.NullMarked;

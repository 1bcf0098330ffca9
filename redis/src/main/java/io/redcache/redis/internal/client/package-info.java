/**
 * Gets commands to the right server, at most once and in bounded time. It knows nothing of caches,
 * and is the only package that uses Lettuce.
 */
@NullMarked
package io.redcache.redis.internal.client;

import org.jspecify.annotations.NullMarked;

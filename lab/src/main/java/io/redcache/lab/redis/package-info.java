/** RedCache beside Redisson's JCache, on one Redis. Uses {@code cli} and {@code cluster}. */
@NullMarked
package io.redcache.lab.redis;

import org.jspecify.annotations.NullMarked;

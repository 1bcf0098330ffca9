/** The provider whose caches live in Redis or Valkey. */
@NullMarked
package io.redcache.redis;

import org.jspecify.annotations.NullMarked;

/** Real servers on 127.0.0.1, and ways to disturb them. Other modules' tests use these too. */
package io.redcache.redis.testing;

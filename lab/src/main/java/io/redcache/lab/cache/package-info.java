/** Finds the JCache providers that the lab compares. Uses no other package of the lab. */
@NullMarked
package io.redcache.lab.cache;

import org.jspecify.annotations.NullMarked;

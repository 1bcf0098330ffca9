/**
 * Finds the JCache providers that the lab compares, and helps to set up and weigh their caches.
 * Uses no other package of the lab.
 */
@NullMarked
package io.redcache.lab.cache;

import org.jspecify.annotations.NullMarked;

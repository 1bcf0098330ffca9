/**
 * Settings by cache name. Uses only the public API.
 *
 * <p>A {@code Key} describes one setting. {@code CacheKey} has the provider's, a module adds its
 * own as {@code DeclaredKeys}, and {@code KnownKeys} is all of them. A {@code Source} is one file
 * or set of properties, checked against those. {@code Settings} ranks a manager's sources, and a
 * {@code Resolution} is what they come to for one cache.
 */
@NullMarked
package io.redcache.internal.settings;

import org.jspecify.annotations.NullMarked;

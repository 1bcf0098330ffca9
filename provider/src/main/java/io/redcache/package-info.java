/**
 * RedCache's public API: a JCache provider that elects one caller to refresh a hot entry.
 *
 * <p>Start with {@link io.redcache.RedCacheConfiguration}. Everything under {@code
 * io.redcache.internal} may change in any release.
 */
@NullMarked
package io.redcache;

import org.jspecify.annotations.NullMarked;

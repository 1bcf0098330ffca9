/**
 * Decides when a read misses early and who becomes the refresher. Uses {@code expiry} and what that
 * uses.
 */
@NullMarked
package io.redcache.internal.refresh;

import org.jspecify.annotations.NullMarked;

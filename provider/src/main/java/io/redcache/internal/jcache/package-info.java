/**
 * JCache's cache and manager, which check arguments and assemble the other packages. Only providers
 * use it.
 */
@NullMarked
package io.redcache.internal.jcache;

import org.jspecify.annotations.NullMarked;

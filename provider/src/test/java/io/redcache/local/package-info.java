/** What only the local store promises. Uses the public API and the shared fixtures. */
@NullMarked
package io.redcache.local;

import org.jspecify.annotations.NullMarked;

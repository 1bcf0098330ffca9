/** Fixtures that the suites share. Uses the public API and the store interface. */
@NullMarked
package io.redcache.testing;

import org.jspecify.annotations.NullMarked;

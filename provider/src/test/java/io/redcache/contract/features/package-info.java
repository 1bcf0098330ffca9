/** The optional settings, for every store. Uses the public API and {@code testing}. */
@NullMarked
package io.redcache.contract.features;

import org.jspecify.annotations.NullMarked;

/** The modes and the refresh rules, for every store. Uses the public API and {@code testing}. */
@NullMarked
package io.redcache.contract.refresh;

import org.jspecify.annotations.NullMarked;

/** The promises of the store interface. Uses that interface and {@code testing}. */
@NullMarked
package io.redcache.contract.store;

import org.jspecify.annotations.NullMarked;

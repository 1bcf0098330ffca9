/** JCache behaviour that the TCK leaves unchecked. Uses the public API and {@code testing}. */
@NullMarked
package io.redcache.contract.jcache;

import org.jspecify.annotations.NullMarked;

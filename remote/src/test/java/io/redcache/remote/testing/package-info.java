/** Suites that the module of each shared store runs against its own servers. */
@NullMarked
package io.redcache.remote.testing;

import org.jspecify.annotations.NullMarked;

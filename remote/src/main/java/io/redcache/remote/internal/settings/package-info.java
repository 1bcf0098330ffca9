/** The keys that every shared store has. Uses only the provider's settings. */
@NullMarked
package io.redcache.remote.internal.settings;

import org.jspecify.annotations.NullMarked;

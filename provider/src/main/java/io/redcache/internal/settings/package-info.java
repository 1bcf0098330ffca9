/**
 * Settings by cache name: where they are read from, how they are parsed, and how they fill in a
 * configuration. Uses only the public API.
 */
@NullMarked
package io.redcache.internal.settings;

import org.jspecify.annotations.NullMarked;

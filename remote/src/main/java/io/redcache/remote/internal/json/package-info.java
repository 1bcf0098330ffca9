/** The JSON codec, on Jackson 2 or 3. Only the class of the release in use is ever loaded. */
@NullMarked
package io.redcache.remote.internal.json;

import org.jspecify.annotations.NullMarked;

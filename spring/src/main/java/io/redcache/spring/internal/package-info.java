/** What the provider must reach in the starter. It is no promise to users. */
@NullMarked
package io.redcache.spring.internal;

import org.jspecify.annotations.NullMarked;

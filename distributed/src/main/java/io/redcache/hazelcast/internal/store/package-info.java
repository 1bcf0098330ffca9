/** The store on Hazelcast maps. Uses {@code cluster}, {@code codec} and {@code format}. */
@NullMarked
package io.redcache.hazelcast.internal.store;

import org.jspecify.annotations.NullMarked;

/**
 * Spring's {@code Cache} over a RedCache, the order of its asynchronous writes, and what a
 * transaction holds back. It uses only the provider.
 */
@NullMarked
package io.redcache.spring.internal.cache;

import org.jspecify.annotations.NullMarked;

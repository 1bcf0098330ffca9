/**
 * The Spring Boot starter. An application needs nothing from this package but, to exclude it, the
 * name of {@link io.redcache.spring.RedCacheAutoConfiguration}.
 *
 * <p>One jar serves Boot 3 and Boot 4, so a Boot type that moved between them is never imported.
 */
@NullMarked
package io.redcache.spring;

import org.jspecify.annotations.NullMarked;

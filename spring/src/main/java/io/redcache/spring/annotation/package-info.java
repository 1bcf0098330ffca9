/**
 * Annotations that add lifetimes and tags to Spring's own caching annotations.
 *
 * <p>Their expressions are those of {@code @Cacheable}: they see the arguments, {@code #root},
 * beans and {@code #result}, which is the value inside an {@code Optional}, a future or a {@code
 * Mono}, and the list of a {@code Flux}.
 */
@NullMarked
package io.redcache.spring.annotation;

import org.jspecify.annotations.NullMarked;

/**
 * Runs the methods that carry caching annotations. It uses the annotations, the Spring cache
 * adapter and the provider.
 */
@NullMarked
package io.redcache.spring.internal.methods;

import org.jspecify.annotations.NullMarked;

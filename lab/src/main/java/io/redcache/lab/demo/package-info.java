/**
 * The stampede demo, on platform and on virtual threads. Uses {@code cache}, {@code chart}, {@code
 * cli} and {@code load}.
 */
@NullMarked
package io.redcache.lab.demo;

import org.jspecify.annotations.NullMarked;

/**
 * A stampede in real time: a slow backend, readers on real threads, and what they saw. Uses {@code
 * cache}.
 */
@NullMarked
package io.redcache.lab.load;

import org.jspecify.annotations.NullMarked;

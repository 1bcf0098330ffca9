/**
 * The interface between JCache's semantics and the place where entries live. Uses {@code time} and
 * {@code statistics}.
 */
@NullMarked
package io.redcache.internal.store;

import org.jspecify.annotations.NullMarked;

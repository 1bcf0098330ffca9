/**
 * What a shared store keeps, which every later release must read. Uses no other package of this
 * module.
 */
@NullMarked
package io.redcache.remote.internal.format;

import org.jspecify.annotations.NullMarked;

/**
 * What is stored in the cluster, which every later release must read. Uses no other package of this
 * module.
 */
@NullMarked
package io.redcache.hazelcast.internal.format;

import org.jspecify.annotations.NullMarked;

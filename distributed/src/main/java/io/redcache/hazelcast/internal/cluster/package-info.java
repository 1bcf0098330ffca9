/**
 * Finding a cluster, staying connected to it, reading its clock and bounding each call. Uses {@code
 * format}.
 */
@NullMarked
package io.redcache.hazelcast.internal.cluster;

import org.jspecify.annotations.NullMarked;

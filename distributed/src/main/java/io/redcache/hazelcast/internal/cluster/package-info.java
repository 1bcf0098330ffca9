/** Finding a cluster, staying connected to it and reading its clock. Uses {@code format}. */
@NullMarked
package io.redcache.hazelcast.internal.cluster;

import org.jspecify.annotations.NullMarked;

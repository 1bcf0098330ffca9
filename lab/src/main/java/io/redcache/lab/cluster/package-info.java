/**
 * RedCache beside Hazelcast's own JCache, on members and applications in JVMs of their own. Uses
 * {@code cli} and {@code load}.
 */
@NullMarked
package io.redcache.lab.cluster;

import org.jspecify.annotations.NullMarked;

/**
 * RedCache on a Hazelcast cluster: the provider, and the codec that users may replace. Only this
 * package is public.
 */
@NullMarked
package io.redcache.hazelcast;

import org.jspecify.annotations.NullMarked;

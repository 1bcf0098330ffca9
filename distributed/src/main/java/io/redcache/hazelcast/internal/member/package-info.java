/**
 * The entry processors, which run on members that have RedCache's jars. Uses the {@code server} and
 * {@code format} packages of the remote module, and never JCache's or a user's classes.
 *
 * <p>A key's entry and lease are in two maps, but in one partition. A step changes one of them and
 * reads the other on that partition's thread, so nothing can come between the two.
 *
 * <p>Any change to what these classes send or decide needs a new {@link
 * io.redcache.hazelcast.internal.member.Probe#PROTOCOL}.
 */
@NullMarked
package io.redcache.hazelcast.internal.member;

import org.jspecify.annotations.NullMarked;

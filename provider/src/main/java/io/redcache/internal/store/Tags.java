package io.redcache.internal.store;

import java.util.List;

/**
 * The tags of an entry, which a store keeps with it and does not interpret.
 *
 * @param since how far the tag log had come when the value began to be made; only later marks count
 */
public record Tags(List<String> names, TagLog.Position since) {}

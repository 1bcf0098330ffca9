package io.redcache.lab.bench;

import java.util.OptionalLong;

/**
 * What a measurement asks of a cache. Entries always live for an hour.
 *
 * @param bound the most entries, if there is a limit
 * @param payload the kind of value, and whether it is copied
 * @param strict whether eviction must keep up with writes, so that the bound is never passed
 */
record Spec(OptionalLong bound, Payload payload, boolean strict) {
  static Spec bounded(long entries, Payload payload) {
    return new Spec(OptionalLong.of(entries), payload, false);
  }
}

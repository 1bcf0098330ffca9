package io.redcache.internal.read;

import io.redcache.internal.load.Claim;
import org.jspecify.annotations.Nullable;

/**
 * How a loading read of one key goes on.
 *
 * @param value the answer, unless the caller waits
 * @param claim the caller's part in a load, if it has one
 * @param waits whether the answer is the outcome of that load
 * @param hasOldValue whether there may be a value to take if the load is slow
 */
record Plan<K, V>(@Nullable V value, @Nullable Claim<K> claim, boolean waits, boolean hasOldValue) {

  static <K, V> Plan<K, V> answer(@Nullable V value) {
    return new Plan<>(value, null, false, false);
  }
}

package io.redcache.hazelcast.internal.store;

import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.LeaseSwap;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.Retiming;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The steps that have one form for stock members, and one for members with our classes. */
interface Steps {
  /** The most keys in one request, which bounds its size and how long it occupies a member. */
  int BATCH = 500;

  /**
   * What a sweep did.
   *
   * @param live how many live entries it removed, if it was to count them
   * @param left the keys that must be removed under their locks
   */
  record Swept(long live, Collection<Key> left) {}

  /** As {@link ServerCache#writeAll}. */
  Map<Key, Reply> writeAll(Map<Key, Change> changes);

  /** As {@link ServerCache#swapLeases}. */
  Map<Key, LeaseSwap.Result> swapLeases(Map<Key, LeaseSwap> swaps);

  /** As {@link ServerCache#retimeAll}. */
  Map<Key, Reply> retimeAll(Map<Key, Retiming> retimings);

  /** Removes entries so that other nodes hear of each, and leaves the leases alone. */
  Swept sweep(boolean counts, long now);

  /** At least those of some keys that are locked. */
  Collection<Key> perhapsLocked(Collection<Key> keys);

  /** Makes a step on a bounded number of keys at a time. */
  static <A, R> Map<Key, R> inBatches(
      Map<Key, A> arguments, Function<Map<Key, A>, Map<Key, R>> step) {
    if (arguments.size() <= BATCH) {
      return step.apply(arguments);
    }
    Map<Key, R> results = new HashMap<>();
    List<Key> keys = new ArrayList<>(arguments.keySet());
    for (int from = 0; from < keys.size(); from += BATCH) {
      Map<Key, A> batch = new HashMap<>();
      keys.subList(from, Math.min(from + BATCH, keys.size()))
          .forEach(key -> batch.put(key, arguments.get(key)));
      results.putAll(step.apply(batch));
    }
    return results;
  }
}

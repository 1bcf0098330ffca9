package io.redcache.hazelcast.internal.store;

import com.hazelcast.map.IMap;
import io.redcache.hazelcast.internal.member.Stored;
import io.redcache.remote.internal.format.Key;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Ends all of a cache's leases, and with them its entries if asked.
 *
 * <p>A node that holds a key's lock may have found its lease in place, and be about to store its
 * load. So ending the leases includes waiting for those locks. And they are ended again after the
 * entries have gone, since one may have been taken meanwhile and ended by a write that is now
 * erased.
 */
record Emptying(CacheMaps maps, CacheLocks locks, Supplier<Steps> steps) {
  /**
   * The caller goes on to remove the keys that it can list, and so waits for their locks itself.
   */
  void endLeases() {
    Set<Key> unlisted = dropLeases();
    unlisted.removeAll(maps.readAll(unlisted).keySet());
    awaitLocks(unlisted);
  }

  void clear() {
    awaitLocks(dropLeases());
    var unused =
        maps.entries()
            .callOnAll(
                map -> {
                  map.clear();
                  return true;
                });
    Set<Key> left = dropLeases();
    left.addAll(maps.entries().keys()); // Hazelcast skips locked keys.
    left.forEach(
        key ->
            locks.holding(
                key,
                lock -> {
                  lock.remove(true);
                  return true;
                }));
  }

  /** Returns how many entries were live, if it was to count them. */
  long removeAll(boolean counts, long now) {
    awaitLocks(dropLeases());
    Steps.Swept swept = steps.get().sweep(counts, now);
    Set<Key> left = dropLeases();
    left.addAll(swept.left());
    long live = swept.live();
    for (Key key : left) {
      boolean wasLive =
          locks.holding(
              key,
              lock -> {
                byte[] stored = lock.entry();
                lock.replaceWith(null, now);
                return Stored.isLive(stored, now);
              });
      live += wasLive ? 1 : 0;
    }
    return live;
  }

  /** Empties the lease map, and returns the keys that had a record. */
  private Set<Key> dropLeases() {
    Set<Key> keys = new HashSet<>(maps.leases().keys());
    maps.leases().run(IMap::clear);
    return keys;
  }

  private void awaitLocks(Set<Key> keys) {
    steps.get().perhapsLocked(keys).forEach(key -> locks.holding(key, lock -> true));
  }
}

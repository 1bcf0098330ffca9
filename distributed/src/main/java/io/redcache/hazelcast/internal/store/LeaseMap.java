package io.redcache.hazelcast.internal.store;

import static io.redcache.remote.internal.format.Envelope.ABSENT;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.hazelcast.map.IMap;
import io.redcache.hazelcast.internal.cluster.SharedMap;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One cache's map of lease records, and the rule for whether a record still counts.
 *
 * <p>A blind write is one round trip, so it cannot also delete a lease. Instead a record names the
 * write that it was taken for, and any other write under the key has ended it. Absence has no
 * token: a running lease outlives an entry that was reclaimed or evicted, so removals delete the
 * record.
 */
final class LeaseMap {
  private final SharedMap map;
  private final StoreClock clock;

  LeaseMap(SharedMap map, StoreClock clock) {
    this.map = map;
    this.clock = clock;
  }

  SharedMap map() {
    return map;
  }

  /** Empties a map of leases, and returns the keys that had one. */
  static List<Key> clear(SharedMap map) {
    List<Key> keys = map.keys();
    map.run(IMap::clear);
    return keys;
  }

  /** The lease of a record, unless the key's entry, which has this token, shows it to be over. */
  @Nullable Lease leaseOf(@Nullable LeaseRecord record, long token) {
    if (record == null) {
      return null;
    }
    Lease lease = record.lease();
    if (lease.holder() == Holder.LOAD && clock.realNow() > record.aliveUntil()) {
      lease = new Lease(lease.id(), Holder.CALLER, lease.until(), lease.renews(), lease.failures());
    }
    return record.basis() == token || (token == ABSENT && lease.isRunning(clock.now()))
        ? lease
        : null;
  }

  /** Replaces what the map held, if it still does. Null stands for nothing on both sides. */
  boolean swap(Key key, @Nullable Object stored, @Nullable LeaseRecord next, long ttlMillis) {
    byte[] id = key.bytes();
    if (stored != null && !(stored instanceof String)) {
      map.run(leases -> leases.delete(id)); // A foreign value cannot be compared.
      return false;
    }
    if (next == null) {
      return stored == null || map.call(leases -> leases.remove(id, stored));
    }
    String text = next.toText();
    if (stored == null) {
      Object present =
          map.call(
              leases ->
                  SharedMap.orForeign(() -> leases.putIfAbsent(id, text, ttlMillis, MILLISECONDS)));
      return present == null || text.equals(present);
    }
    if (!map.call(leases -> leases.replace(id, stored, text))) {
      return false;
    }
    map.run(leases -> leases.setTtl(id, ttlMillis, MILLISECONDS)); // replace dropped it.
    return true;
  }
}

package io.redcache.remote.internal.store;

import io.redcache.internal.store.Lease;
import io.redcache.remote.internal.format.Key;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The leases that this node's callers took on keys with no entry, and have not answered, oldest
 * first. Reads of ever new keys would fill the server with them, so their number has a bound.
 */
final class BareLeases {
  static final int MOST = 10_000;

  /** How many go at once, so that few callers pay a round trip for the bound. */
  private static final int BATCH = 32;

  private final Map<Key, Lease> leases = new LinkedHashMap<>();

  synchronized void add(Key key, Lease lease) {
    leases.remove(key);
    leases.put(key, lease);
  }

  synchronized void remove(Key key) {
    leases.remove(key);
  }

  synchronized void clear() {
    leases.clear();
  }

  /** Removes and returns the oldest, if there are too many. */
  synchronized Map<Key, Lease> takeExcess() {
    return leases.size() <= MOST ? Map.of() : takeOldest(lease -> leases.size() > MOST - BATCH);
  }

  /** Removes and returns the oldest, as far as they need no longer be kept. */
  synchronized Map<Key, Lease> takeSpent(long now) {
    return takeOldest(lease -> lease.keptUntil() <= now);
  }

  private Map<Key, Lease> takeOldest(Predicate<Lease> goes) {
    Map<Key, Lease> taken = new HashMap<>();
    for (Iterator<Map.Entry<Key, Lease>> each = leases.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<Key, Lease> oldest = each.next();
      if (!goes.test(oldest.getValue())) {
        break;
      }
      taken.put(oldest.getKey(), oldest.getValue());
      each.remove();
    }
    return taken;
  }
}

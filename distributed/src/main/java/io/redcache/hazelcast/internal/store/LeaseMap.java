package io.redcache.hazelcast.internal.store;

import static io.redcache.hazelcast.internal.cluster.SharedMap.orForeign;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.hazelcast.map.IMap;
import io.redcache.hazelcast.internal.cluster.SharedMap;
import io.redcache.hazelcast.internal.member.DropLeaseStep;
import io.redcache.hazelcast.internal.member.Stored;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import io.redcache.remote.internal.server.LeaseSwap;
import io.redcache.remote.internal.server.LeaseSwap.Kind;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * One cache's lease records, through the calls that any member answers. {@link Stored#lease} says
 * which count.
 */
final class LeaseMap {
  private static final int MOST_KNOWN = 10_000;

  private final CacheMaps maps;
  private final SharedMap map;

  /** Keys where this node has lately seen a record. */
  private final Set<Key> known = ConcurrentHashMap.newKeySet();

  LeaseMap(CacheMaps maps) {
    this.maps = maps;
    map = maps.leases();
  }

  @Nullable LeaseRecord find(Key key, long seenToken) {
    Object stored = read(key);
    return judge(stored, tokenFor(key, stored, seenToken));
  }

  Map<Key, LeaseRecord> findAll(Collection<Key> keys) {
    Map<Key, Object> stored = map.readAll(keys);
    Map<Key, byte[]> entries = maps.readAll(stored.keySet());
    Map<Key, LeaseRecord> found = new HashMap<>();
    stored.forEach(
        (key, value) ->
            found.computeIfAbsent(key, k -> judge(value, Envelope.tokenOf(entries.get(key)))));
    return found;
  }

  /**
   * The lease of a key that the caller has locked. A record that does not count is deleted, or it
   * would count again once the entry was gone.
   */
  @Nullable LeaseRecord findOrDrop(Key key, long token) {
    // A heartbeat can change the record under us, and leave it as ended as it was.
    for (Object stored; (stored = read(key)) != null; ) {
      LeaseRecord lease = judge(stored, token);
      if (lease != null || compareAndSet(key, stored, null, 0)) {
        return lease;
      }
    }
    return null;
  }

  LeaseSwap.Result swap(Key key, LeaseSwap swap) {
    // A first election expects an empty map, and so need not read it.
    Object stored = swap.expectedId() == null && swap.next() != null ? null : read(key);
    for (; ; stored = read(key)) {
      long token =
          swap.kind() == Kind.HEARTBEAT && stored != null
              ? Envelope.tokenOf(maps.read(key))
              : tokenFor(key, stored, swap.token());
      LeaseRecord current = judge(stored, token);
      String next = Stored.text(swap, token);
      if (Stored.isResultOf(swap, current)) {
        return made(key, swap, next);
      }
      if (!swap.accepts(token, current)) {
        return refused(key, swap, stored, current);
      }
      if (compareAndSet(key, stored, next, swap.keptUntil())) {
        return made(key, swap, next);
      }
    }
  }

  /**
   * Follows a write whose step could not see the lease. The record is deleted if this node knows of
   * it, or if an eviction might erase the new token and so revive the lease.
   */
  void afterWrite(Key key) {
    if (known.remove(key) || maps.evictable()) {
      send(leases -> leases.deleteAsync(key.bytes()));
    }
  }

  /** Deletes the records with these texts, on members that have our classes. */
  void drop(Map<Key, String> ended, boolean wait) {
    DropLeaseStep step = new DropLeaseStep(maps.onLeases(), ended);
    try {
      if (wait) {
        var unused = map.await(leases -> ProcessorSteps.submit(leases, step, true));
      } else {
        send(leases -> ProcessorSteps.submit(leases, step, true));
      }
    } catch (CacheException expected) {
      // The write stands, and its token shows that these have ended.
    }
  }

  /**
   * Precedes a removal, under the key's lock. Coming after it, this would end the lease of the
   * first reader to miss, and a hot key would be loaded twice.
   */
  void beforeRemoval(Key key) {
    known.remove(key);
    map.run(leases -> leases.delete(key.bytes()));
  }

  private LeaseSwap.Result made(Key key, LeaseSwap swap, @Nullable String next) {
    if (next != null) {
      note(key);
    }
    if (swap.kind() != Kind.ELECTION) {
      return new LeaseSwap.Result(true, LeaseRecord.decode(next), null);
    }
    // The last refresher may have written, and so freed the lease, since the caller's read.
    byte[] entry = maps.read(key);
    long token = Envelope.tokenOf(entry);
    if (token == swap.token()) {
      return new LeaseSwap.Result(true, LeaseRecord.decode(next), entry);
    }
    compareAndSet(key, next, null, 0);
    return new LeaseSwap.Result(false, judge(read(key), token), entry);
  }

  private LeaseSwap.Result refused(
      Key key, LeaseSwap swap, @Nullable Object stored, @Nullable LeaseRecord current) {
    if (swap.kind() == Kind.ELECTION) {
      byte[] entry = maps.read(key);
      return new LeaseSwap.Result(false, judge(stored, Envelope.tokenOf(entry)), entry);
    }
    if (current == null) {
      compareAndSet(key, stored, null, 0); // It would count again if the entry were evicted.
    }
    return new LeaseSwap.Result(false, current, null);
  }

  /** If the record does not fit what the caller saw, either may be the one that is out of date. */
  private long tokenFor(Key key, @Nullable Object stored, long seenToken) {
    LeaseRecord record = LeaseRecord.decode(stored);
    return record == null || record.basis() == seenToken
        ? seenToken
        : Envelope.tokenOf(maps.read(key));
  }

  private @Nullable LeaseRecord judge(@Nullable Object stored, long token) {
    return Stored.lease(stored, token, maps.clock().now());
  }

  private @Nullable Object read(Key key) {
    Object stored = map.read(key);
    if (stored != null) {
      note(key);
    }
    return stored;
  }

  private void note(Key key) {
    if (known.size() >= MOST_KNOWN) {
      known.clear();
    }
    known.add(key);
  }

  /** Replaces what the map held, if it still does. Null stands for nothing on both sides. */
  private boolean compareAndSet(
      Key key, @Nullable Object stored, @Nullable String next, long keptUntil) {
    byte[] id = key.bytes();
    if (stored != null && !(stored instanceof String)) {
      map.run(leases -> leases.delete(id)); // A foreign value cannot be compared.
      return false;
    }
    if (next == null) {
      return stored == null || map.call(leases -> leases.remove(id, stored));
    }
    long ttl = maps.clock().ttlMillis(keptUntil);
    if (stored == null) {
      Object present =
          map.call(leases -> orForeign(() -> leases.putIfAbsent(id, next, ttl, MILLISECONDS)));
      return present == null || next.equals(present);
    }
    if (!map.call(leases -> leases.replace(id, stored, next))) {
      return false;
    }
    map.run(leases -> leases.setTtl(id, ttl, MILLISECONDS)); // replace dropped it.
    return true;
  }

  /** Sends a request whose answer nobody waits for. */
  private void send(Function<IMap<byte[], Object>, CompletionStage<?>> request) {
    var unused = map.awaitOnce(leases -> completedFuture(request.apply(leases)));
  }
}

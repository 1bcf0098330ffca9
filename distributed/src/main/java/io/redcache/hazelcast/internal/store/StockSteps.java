package io.redcache.hazelcast.internal.store;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.hazelcast.map.IMap;
import io.redcache.hazelcast.internal.member.Stored;
import io.redcache.internal.store.Written.Status;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Change.Requires;
import io.redcache.remote.internal.server.LeaseSwap;
import io.redcache.remote.internal.server.Maps;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.Retiming;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import javax.cache.CacheException;

/**
 * The steps on members that have only Hazelcast's jar. Most take the key's lock, one key at a time.
 */
final class StockSteps implements Steps {
  private final CacheMaps maps;
  private final LeaseMap leases;
  private final CacheLocks locks;

  StockSteps(CacheMaps maps, MemberClasses classes) {
    this.maps = maps;
    leases = new LeaseMap(maps);
    locks = new CacheLocks(maps, leases, classes);
  }

  LeaseMap leases() {
    return leases;
  }

  CacheLocks locks() {
    return locks;
  }

  @Override
  public Map<Key, Reply> writeAll(Map<Key, Change> changes) {
    Map<Key, Change> blind = Maps.transform(changes, change -> isBlind(change) ? change : null);
    Map<Key, Reply> replies = new HashMap<>(Steps.inBatches(blind, this::overwriteAll));
    changes.forEach(
        (key, change) -> replies.computeIfAbsent(key, k -> writeUnderLock(key, change)));
    return replies;
  }

  Reply writeUnderLock(Key key, Change change) {
    return locks.ifFree(
        key,
        lock -> {
          byte[] stored = lock.entry();
          LeaseRecord lease =
              change.publishes() ? leases.findOrDrop(key, Envelope.tokenOf(stored)) : null;
          if (!change.accepts(stored, lease)) {
            return Reply.refused(stored);
          }
          lock.replaceWith(change.resultOver(stored), change.now());
          return change.madeOver(stored);
        });
  }

  @Override
  public Map<Key, LeaseSwap.Result> swapLeases(Map<Key, LeaseSwap> swaps) {
    Map<Key, LeaseSwap.Result> results = new HashMap<>();
    swaps.forEach((key, swap) -> results.put(key, leases.swap(key, swap)));
    return results;
  }

  @Override
  public Map<Key, Reply> retimeAll(Map<Key, Retiming> retimings) {
    Map<Key, Reply> replies = new HashMap<>();
    retimings.forEach(
        (key, retiming) -> replies.put(key, locks.ifFree(key, lock -> retime(lock, retiming))));
    replies.values().removeIf(Reply::wasMade);
    return replies;
  }

  /** Hazelcast's own bulk removal would ignore locks, so this sends one request for each key. */
  @Override
  public Swept sweep(boolean counts, long now) {
    List<Key> left = new ArrayList<>();
    List<Key> keys = maps.entries().keys();
    long live = 0;
    for (int from = 0; from < keys.size(); from += BATCH) {
      live += sweepBatch(keys.subList(from, Math.min(from + BATCH, keys.size())), left, now);
    }
    return new Swept(live, left);
  }

  @Override
  public Collection<Key> perhapsLocked(Collection<Key> keys) {
    return keys;
  }

  /**
   * Returns how many live entries it removed. To {@code left} it adds the keys that need their
   * lock. Removing an entry would revive a lease that its write has ended, so those include each
   * key that has a record or was written meanwhile.
   */
  private long sweepBatch(List<Key> keys, List<Key> left, long now) {
    Map<Key, byte[]> plain = new HashMap<>();
    Map<Key, byte[]> found = maps.readAll(keys);
    Set<Key> leased = maps.leases().readAll(keys).keySet();
    found.forEach(
        (key, stored) -> {
          if (Envelope.orNull(stored) == null
              || Stored.hasExpired(stored, now)
              || leased.contains(key)
              || locks.isHeld(key)) {
            left.add(key);
          } else {
            plain.put(key, stored);
          }
        });
    long live = 0;
    for (Map.Entry<Key, CompletionStage<Object>> removal :
        sendAll(plain, (map, key) -> map.removeAsync(key.bytes())).entrySet()) {
      Key key = removal.getKey();
      byte[] removed = Stored.bytes(maps.entries().write(key, map -> removal.getValue()));
      live += Stored.isLive(removed, now) ? 1 : 0;
      if (Envelope.tokenOf(removed) != Envelope.tokenOf(plain.get(key))) {
        left.add(key);
      }
    }
    return live;
  }

  private static boolean isBlind(Change change) {
    return change.requires() == Requires.ROUTINE
        && change.next() != null
        && !change.keepsLifetime();
  }

  /** Writes in one round trip. Hazelcast makes each write wait for whoever has the key's lock. */
  private Map<Key, Reply> overwriteAll(Map<Key, Change> changes) {
    Map<Key, Reply> replies = new HashMap<>();
    sendAll(
            changes,
            (map, key) -> {
              Change change = Maps.answer(changes, key);
              return map.setAsync(
                  key.bytes(),
                  requireNonNull(change.next()),
                  maps.clock().ttlMillis(change.keptUntil()),
                  MILLISECONDS);
            })
        .forEach(
            (key, sent) -> {
              Change change = Maps.answer(changes, key);
              try {
                var unused = maps.entries().write(key, map -> sent);
                replies.put(key, change.madeUnseen());
              } catch (CacheException e) {
                replies.put(key, maps.confirm(key, change, e));
              }
              leases.afterWrite(key);
            });
    return replies;
  }

  /** Sends a request for each key, and waits for none of them. */
  private <T> Map<Key, CompletionStage<T>> sendAll(
      Map<Key, ?> keys, BiFunction<IMap<byte[], Object>, Key, CompletionStage<T>> request) {
    if (keys.isEmpty()) {
      return Map.of();
    }
    return maps.entries()
        .awaitOnce(
            map -> {
              Map<Key, CompletionStage<T>> sent = new HashMap<>();
              keys.keySet().forEach(key -> sent.put(key, request.apply(map, key)));
              return completedFuture(sent);
            });
  }

  private static Reply retime(KeyLock lock, Retiming retiming) {
    byte[] stored = lock.entry();
    if (stored == null || !retiming.accepts(stored)) {
      return Reply.refused(stored);
    }
    lock.set(retiming.resultOver(stored));
    return new Reply(Status.OVER_LIVE, null);
  }
}

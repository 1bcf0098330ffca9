package io.redcache.hazelcast.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Maps;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.CacheException;

/**
 * Gives entries back the TTL that Hazelcast's compare-and-set has dropped. An entry's own times say
 * when it expires, so until then only its cleanup is at stake.
 *
 * <p>That cannot be done under the key's lock, because a client's {@code setTtl} waits even for its
 * own. So it may land on a later write, and is repeated until the entry has stayed the same across
 * it.
 */
final class DroppedTtls {
  /** A key that is written again and again is mended once in this time. */
  private static final long PERIOD = 2 * Nanos.SECOND;

  private static final int MOST = 10_000;

  private final CacheMaps maps;
  private final Set<Key> keys = ConcurrentHashMap.newKeySet();
  private volatile long lastRestored = System.nanoTime();

  DroppedTtls(CacheMaps maps) {
    this.maps = maps;
  }

  void add(Key key) {
    keys.add(key);
  }

  /** Follows the release of a lock, so that writers who outrun the ticks do the work themselves. */
  void keepWithinBound() {
    if (keys.size() > MOST) {
      restoreQuietly(keys.stream().limit(Steps.BATCH).toList());
    }
  }

  /** Called at every tick. */
  void restoreIfDue() {
    if (System.nanoTime() - lastRestored >= PERIOD) {
      lastRestored = System.nanoTime();
      restoreAll();
    }
  }

  /** Never fails. */
  void restoreAll() {
    restoreQuietly(List.copyOf(keys));
  }

  private void restoreQuietly(List<Key> taken) {
    taken.forEach(keys::remove);
    try {
      restore(taken);
    } catch (CacheException e) {
      taken.stream().limit(MOST).forEach(keys::add);
    }
  }

  private void restore(List<Key> taken) {
    Map<Key, Long> given = new HashMap<>();
    deadlines(taken)
        .forEach(
            (key, keptUntil) -> {
              if (maps.entries().call(map -> map.isLocked(key.bytes()))) {
                keys.add(key);
              } else {
                setTtl(key, keptUntil);
                given.put(key, keptUntil);
              }
            });
    deadlines(given.keySet())
        .forEach(
            (key, keptUntil) -> {
              if (!keptUntil.equals(given.get(key))) {
                setTtl(
                    key,
                    keptUntil); // At once, since the TTL that it was given may be far too short.
                keys.add(key);
              }
            });
  }

  private void setTtl(Key key, long keptUntil) {
    maps.entries()
        .run(map -> map.setTtl(key.bytes(), maps.clock().ttlMillis(keptUntil), MILLISECONDS));
  }

  private Map<Key, Long> deadlines(Collection<Key> of) {
    return Maps.transform(Maps.transform(maps.readAll(of), Envelope::orNull), Envelope::keptUntil);
  }
}

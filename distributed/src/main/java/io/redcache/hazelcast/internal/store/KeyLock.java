package io.redcache.hazelcast.internal.store;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.hazelcast.map.IMap;
import io.redcache.hazelcast.internal.cluster.SharedMap;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import java.lang.System.Logger.Level;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * One thread's hold on Hazelcast's lock of a key, and the entry under it.
 *
 * <p>Hazelcast's locks have no fencing: a holder can lose one without being told. So a change that
 * comes late, or that is tried again after a member was lost, first takes the lock once more and
 * looks at the key. It then finds the change made, makes it, or fails. It never makes it twice.
 */
final class KeyLock {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  /** Frees a key whose holder hangs, or whose unlock was lost. */
  private static final long LEASE_SECONDS = 60;

  /** Members take at least 3 s to free the locks of a client that has gone. */
  private static final long SURELY_HELD = 2 * Nanos.SECOND;

  private static final long POLL_PERIOD = 10 * Nanos.MILLISECOND;

  private final Entries entries;
  private final Key key;

  /** Requests that may have been granted, each of which needs its own unlock. */
  private int requests;

  /** Whether a request that nobody waits for any more is in the member's queue. */
  private boolean queued;

  /** Null after a change that failed: the lock may be ours again, but not what we fetched. */
  private @Nullable Object lockedThrough;

  private long lockedAt;

  private boolean fetched;
  private @Nullable Object stored;
  private @Nullable StoredEntry entry;

  KeyLock(Entries entries, Key key) {
    this.entries = entries;
    this.key = key;
  }

  Key key() {
    return key;
  }

  boolean acquire(boolean wait) {
    boolean acquired = false;
    try {
      lockedThrough = entries.map().call(map -> request(map, wait) ? map : null);
      acquired = lockedThrough != null;
      return acquired;
    } finally {
      if (!acquired) {
        release();
      }
    }
  }

  @Nullable StoredEntry entry() {
    if (!fetched) {
      stored = entries.map().read(key);
      entry = entries.open(stored);
      fetched = true;
    }
    return entry;
  }

  /** The envelope that was fetched, if this node cannot read the value in it. */
  @Nullable Envelope unreadable() {
    return entry == null ? Entries.envelopeOf(stored) : null;
  }

  void set(StoredEntry next) {
    byte[] envelope = next.envelope().encode();
    change(envelope, map -> entries.set(map, key, envelope, next.keptUntil()));
    entry = next;
  }

  /** Removes the entry. Other nodes hear an eviction if it had expired, and a removal if not. */
  void erase(boolean expired) {
    entry();
    Object old = stored;
    if (old == null) {
      return;
    }
    change(
        null,
        map -> {
          if (!isBytes(old)) {
            map.delete(key.bytes());
          } else if (expired) {
            map.evict(key.bytes());
          } else {
            map.remove(key.bytes()); // Unlike delete, it shows listeners the old value.
          }
        });
    entry = null;
  }

  /** Never fails, since what was written under the lock stands either way. */
  void release() {
    try {
      for (; requests > 0; requests--) {
        entries.map().run(map -> map.unlock(key.bytes()));
      }
    } catch (CacheException e) {
      LOG.log(Level.DEBUG, "A lock was no longer held, or is left to run out", e);
    }
  }

  private boolean request(IMap<byte[], Object> map, boolean wait) {
    requests++;
    if (wait) {
      await(map);
    } else if (!tryLock(map)) {
      requests--;
      return false;
    }
    lockedAt = System.nanoTime();
    return true;
  }

  /**
   * An interrupt ends a client's wait but leaves its request in the member's queue. A second one
   * would queue behind other threads, who wait for the lock that the first is granted. So we poll.
   */
  private void await(IMap<byte[], Object> map) {
    if (queued) {
      while (!tryLock(map)) {
        LockSupport.parkNanos(POLL_PERIOD);
      }
      return;
    }
    try {
      map.lock(key.bytes(), LEASE_SECONDS, SECONDS);
    } catch (RuntimeException e) {
      queued = SharedMap.isInterruption(e);
      throw e;
    }
  }

  private boolean tryLock(IMap<byte[], Object> map) {
    try {
      return map.tryLock(key.bytes(), 0, SECONDS, LEASE_SECONDS, SECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e); // The shared map asks again, and keeps the interrupt.
    }
  }

  @SuppressWarnings("ReferenceEquality") // Another proxy belongs to another client.
  private void change(byte @Nullable [] result, Consumer<IMap<byte[], Object>> operation) {
    entries
        .map()
        .run(
            map -> {
              boolean sure = map == lockedThrough && System.nanoTime() - lockedAt < SURELY_HELD;
              lockedThrough = null; // Until the call returns, nothing is sure.
              if (sure || isStillToDo(map, result)) {
                operation.accept(map);
                lockedThrough = map;
              }
            });
    stored = result;
    fetched = true;
  }

  private boolean isStillToDo(IMap<byte[], Object> map, byte @Nullable [] result) {
    boolean locked = request(map, false);
    Object current = entries.map().read(key);
    if (Objects.deepEquals(current, result)) {
      return false;
    }
    boolean bothForeign =
        current != null && stored != null && !isBytes(current) && !isBytes(stored);
    if (locked && (!fetched || bothForeign || Objects.deepEquals(current, stored))) {
      return true;
    }
    throw new CacheException(
        "Cache '"
            + entries.cacheName()
            + "' lost the lock of a key, in an outage or by holding it for over "
            + LEASE_SECONDS
            + " s, and another writer took it; read the key before trying again");
  }

  private static boolean isBytes(Object object) {
    return object instanceof byte[];
  }
}

package io.redcache.hazelcast.internal.store;

import static io.redcache.hazelcast.internal.cluster.SharedMap.orForeign;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.hazelcast.core.HazelcastInstance;
import io.redcache.hazelcast.internal.cluster.MapLock;
import io.redcache.hazelcast.internal.member.StepResult;
import io.redcache.hazelcast.internal.member.Stored;
import io.redcache.hazelcast.internal.member.WriteStep;
import io.redcache.internal.store.Written.Status;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.ServerLock;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * One hold on a key's lock, and the entry under it.
 *
 * <p>Hazelcast's locks have no fencing: a holder can lose one without being told. So a change is
 * made only if the key still holds what was read under the lock. An entry processor or a
 * compare-and-set checks that in the same step. The one plain write is on stock members, where it
 * saves a round trip: it is sent once, sooner than any member frees a lock, by an instance that
 * never sends it again.
 */
final class KeyLock implements ServerLock {
  /** Members take at least 3 s to free the locks of a client that has gone. */
  private static final long SURELY_HELD = 2 * Nanos.SECOND;

  private final CacheMaps maps;
  private final CacheLocks locks;
  private final LeaseMap leases;
  private final Key key;
  private final MapLock lock;

  private final HazelcastInstance lockedThrough;
  private final long lockedAt = System.nanoTime();

  /** Whether a change has failed, after which nothing about the lock is sure. */
  private boolean failed;

  private boolean fetched;
  private @Nullable Object stored;

  KeyLock(CacheLocks locks, Key key, MapLock lock) {
    this.locks = locks;
    this.key = key;
    this.lock = lock;
    maps = locks.maps();
    leases = locks.leases();
    lockedThrough = maps.connection().instance();
  }

  @Override
  public byte @Nullable [] entry() {
    if (!fetched) {
      stored = fetch();
      fetched = true;
    }
    return Stored.bytes(stored);
  }

  @Override
  public void write(Change change) {
    if (change.next() == null || !locks.classes().areEverywhere() || !process(change)) {
      replaceWith(change.next(), change.now());
    }
  }

  @Override
  public void reclaim(long now) {
    var unused = leases.findOrDrop(key, Envelope.tokenOf(entry()));
    erase(Stored.hasExpired(entry(), now));
  }

  @Override
  public void release() {
    lock.release();
    locks.released(key);
  }

  /** Writes or removes, and ends the lease, with the calls that any member answers. */
  void replaceWith(byte @Nullable [] next, long now) {
    if (next == null) {
      remove(Stored.hasExpired(entry(), now));
    } else {
      set(next);
      leases.afterWrite(key);
    }
  }

  /**
   * Ends the lease and removes the entry. Other nodes hear nothing of a live one that is evicted.
   */
  void remove(boolean evicts) {
    leases.beforeRemoval(key);
    erase(evicts);
  }

  /** Stores an envelope, and leaves the lease record alone. */
  void set(byte[] envelope) {
    byte[] id = key.bytes();
    long ttl = maps.clock().ttlMillis(requireNonNull(Envelope.orNull(envelope)).keptUntil());
    Runnable plain = () -> lock.awaitOnce(map -> map.setAsync(id, envelope, ttl, MILLISECONDS));
    Object old = stored;
    change(
        envelope,
        plain,
        () -> {
          if (old == null) {
            return lock.call(
                    map -> orForeign(() -> map.putIfAbsent(id, envelope, ttl, MILLISECONDS)))
                == null;
          }
          if (ttl > 0) {
            locks.droppedTtls().add(key); // Even if the answer is lost.
          }
          return old instanceof byte[] && lock.call(map -> map.replace(id, old, envelope));
        });
  }

  private void erase(boolean evicts) {
    byte[] id = key.bytes();
    if (entry() == null) {
      return;
    }
    Object old = requireNonNull(stored);
    if (!(old instanceof byte[])) {
      change(
          null,
          () ->
              lock.callOnce(
                  map -> {
                    map.delete(id);
                    return true;
                  }),
          () -> false);
    } else if (evicts) {
      change(null, () -> lock.callOnce(map -> map.evict(id)), () -> false);
    } else {
      // Unlike delete, these show listeners the old value.
      change(
          null,
          () -> lock.callOnce(map -> orForeign(() -> map.remove(id))),
          () -> lock.call(map -> map.remove(id, old)));
    }
  }

  /** Writes with an entry processor. Returns false if a member turned out not to have it. */
  private boolean process(Change change) {
    if (!isSurelyHeld()) {
      retake();
    }
    WriteStep step =
        new WriteStep(maps.onEntries(), Map.of(key, new WriteStep.Order(change, true)));
    StepResult answer;
    try {
      answer =
          StepResult.decode(requireNonNull(lock.call(map -> map.executeOnKey(key.bytes(), step))));
    } catch (CacheException e) {
      failed = true;
      if (MemberClasses.isMissing(e)) {
        return false;
      }
      throw e;
    }
    if (answer.status() == Status.REFUSED) {
      throw lost();
    }
    stored = change.next();
    if (answer.lease() != null) {
      leases.drop(Map.of(key, answer.lease()), true);
    }
    return true;
  }

  /**
   * Makes a change at most once.
   *
   * @param plain makes it whatever the key holds
   * @param compared makes it if the key holds what was read, and says whether it did
   */
  private void change(byte @Nullable [] result, Runnable plain, BooleanSupplier compared) {
    boolean sure = isSurelyHeld();
    failed = true;
    if (!(sure && !maps.connection().mayReplay() && tryOnce(plain))) {
      if (!sure || !maps.connection().mayReplay()) {
        retake();
      }
      if (!compared.getAsBoolean() && isStillToDo(result)) {
        plain.run(); // Nothing can compare this value, or the members keep objects.
      }
    }
    failed = false;
    stored = result;
  }

  private boolean tryOnce(Runnable plain) {
    try {
      plain.run();
      return true;
    } catch (CacheException e) {
      if (maps.isLostMember(e)) {
        return false;
      }
      throw e;
    }
  }

  private boolean isStillToDo(byte @Nullable [] result) {
    Object current = fetch();
    if (Objects.deepEquals(current, result)) {
      return false;
    }
    if (!Arrays.equals(Stored.bytes(current), Stored.bytes(stored))) {
      throw lost();
    }
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // A new client is a new object.
  private boolean isSurelyHeld() {
    return !failed
        && lockedThrough == maps.connection().instance()
        && System.nanoTime() - lockedAt < SURELY_HELD;
  }

  /** A change would queue behind another holder, and take that for the member's silence. */
  private void retake() {
    if (!lock.retake()) {
      throw lost();
    }
  }

  private @Nullable Object fetch() {
    return lock.call(map -> orForeign(() -> map.get(key.bytes())));
  }

  private CacheException lost() {
    failed = true;
    return new CacheException(
        "Cache '"
            + maps.cacheName()
            + "' lost the lock of a key, in an outage or by holding it for over "
            + MapLock.LEASE_SECONDS
            + " s, and another writer took it; read the key before trying again");
  }
}

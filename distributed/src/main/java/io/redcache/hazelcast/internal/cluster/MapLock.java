package io.redcache.hazelcast.internal.cluster;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.hazelcast.map.IMap;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * One hold on Hazelcast's lock of a key. Whatever is written under it must be sent through it.
 *
 * <p>Hazelcast names a lock's owner by a thread id. Each hold has an id of its own instead, so any
 * thread can act for it, and a late unlock can never end a later hold of the same thread.
 *
 * <p>A request for the lock that was given up may still be granted. To keep such a lock from
 * blocking the key until its lease ends, no request stays in a member's queue for more than a
 * second or two, and a hold with a request or an unlock unanswered goes to {@link Orphans}.
 *
 * <p>The lock has no fencing: its holder can lose it without being told.
 */
public final class MapLock {
  /** Frees a key whose holder hangs. Members that allow less apply their own maximum. */
  public static final long LEASE_SECONDS = 60;

  /** How long one request waits in the member's queue. */
  static final long TURN = Nanos.SECOND;

  private static final long MEMBERS_MAXIMUM = -1;

  /** Far above the id of any thread. */
  private static final AtomicLong OWNERS = new AtomicLong(1L << 62);

  private final SharedMap map;
  private final Connection connection;
  private final Key key;
  private final long owner = OWNERS.incrementAndGet();

  /** Requests that may have been granted, each of which needs its own unlock. */
  private final AtomicInteger requests = new AtomicInteger();

  /** Whether a request went unanswered, and so may yet be granted. */
  private volatile boolean unanswered;

  private enum Unlocked {
    YES,
    /** Worth asking again: a member that has just woken from a pause may no longer own the key. */
    NOT_HELD,
    UNANSWERED
  }

  MapLock(SharedMap map, Connection connection, Key key) {
    this.map = map;
    this.connection = connection;
    this.key = key;
  }

  /** As {@link SharedMap#call}. */
  public <T extends @Nullable Object> T call(Function<IMap<byte[], Object>, T> operation) {
    return noting(() -> map.call(asOwner(operation)));
  }

  /** As {@link SharedMap#run}. */
  public void run(Consumer<IMap<byte[], Object>> operation) {
    call(SharedMap.returningTrue(operation));
  }

  /** As {@link SharedMap#callOnce}. */
  public <T extends @Nullable Object> T callOnce(Function<IMap<byte[], Object>, T> operation) {
    return noting(() -> map.callOnce(asOwner(operation)));
  }

  /** As {@link SharedMap#awaitOnce}. */
  public <T extends @Nullable Object> T awaitOnce(
      Function<IMap<byte[], Object>, CompletionStage<T>> operation) {
    return noting(() -> map.awaitOnce(asOwner(operation)));
  }

  /** Takes the lock once more, with a new lease. Returns false if another holder has it by now. */
  public boolean retake() {
    return request(0);
  }

  /** Never fails, since what was written under the lock stands either way. */
  public void release() {
    if (unanswered || unlock() != Unlocked.YES) {
      connection.orphans().add(() -> unlock() != Unlocked.UNANSWERED);
    }
  }

  /** Takes the lock within a time. If this returns false or throws, there is nothing to release. */
  boolean acquire(long nanos) {
    Deadline deadline = Deadline.in(nanos);
    boolean acquired = false;
    try {
      do {
        acquired = request(Math.min(nanos, TURN));
      } while (!acquired && !deadline.hasPassed());
      return acquired;
    } finally {
      if (!acquired) {
        release();
      }
    }
  }

  private boolean request(long wait) {
    return noting(() -> map.callWaiting(wait, asOwner(target -> tryLock(target, wait))));
  }

  private boolean tryLock(IMap<byte[], Object> target, long wait) {
    boolean capped = connection.capsLockLeases();
    requests.incrementAndGet();
    try {
      long lease = capped ? MEMBERS_MAXIMUM : LEASE_SECONDS;
      boolean granted = target.tryLock(key.bytes(), wait, NANOSECONDS, lease, SECONDS);
      requests.addAndGet(granted ? 0 : -1);
      return granted;
    } catch (IllegalArgumentException e) {
      requests.decrementAndGet();
      if (capped) {
        throw e;
      }
      connection.noteCappedLockLeases();
      return tryLock(target, wait);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e); // Requests asks again, and keeps the interrupt.
    }
  }

  /** Undoes every request that was granted by now. */
  private Unlocked unlock() {
    if (requests.get() > 0 && connection.silentMembers().includeOwnerOf(key)) {
      return Unlocked.UNANSWERED;
    }
    try {
      for (int left = requests.get(); left > 0; left--) {
        run(target -> target.unlock(key.bytes()));
      }
      return Unlocked.YES;
    } catch (CacheException e) {
      return Requests.isCausedBy(e, IllegalMonitorStateException.class)
          ? Unlocked.NOT_HELD
          : Unlocked.UNANSWERED;
    }
  }

  private <T extends @Nullable Object> T noting(Supplier<T> call) {
    try {
      T result = call.get();
      connection.silentMembers().noteAnswer(key);
      return result;
    } catch (StoreUnreachableException e) {
      connection.silentMembers().noteSilence(key);
      unanswered = true;
      throw e;
    }
  }

  private <T extends @Nullable Object> Function<IMap<byte[], Object>, T> asOwner(
      Function<IMap<byte[], Object>, T> operation) {
    return target -> BlockingCalls.as(owner, () -> operation.apply(target));
  }
}

package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.client.HazelcastClientNotActiveException;
import com.hazelcast.client.HazelcastClientOfflineException;
import com.hazelcast.core.HazelcastInstanceNotActiveException;
import com.hazelcast.core.MemberLeftException;
import com.hazelcast.core.OperationTimeoutException;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import com.hazelcast.spi.exception.RetryableException;
import com.hazelcast.spi.exception.TargetDisconnectedException;
import com.hazelcast.splitbrainprotection.SplitBrainProtectionException;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.io.IOException;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Makes one cache's requests: repeats those that are safe to repeat, keeps the caller's interrupt
 * away from Hazelcast, and turns every failure into a {@link CacheException}.
 */
record Requests(Connection connection, String cacheName) {
  private static final long RETRY_PAUSE = 20 * Nanos.MILLISECOND;

  private static final List<Class<?>> LOST_MEMBER =
      List.of(TargetDisconnectedException.class, MemberLeftException.class, IOException.class);

  private static final List<Class<?>> NO_CLUSTER =
      List.of(
          TimeoutException.class,
          OperationTimeoutException.class,
          RetryableException.class,
          SplitBrainProtectionException.class,
          HazelcastInstanceNotActiveException.class,
          HazelcastClientNotActiveException.class,
          HazelcastClientOfflineException.class);

  /** One try, which gives up at the deadline. */
  interface Attempt<T extends @Nullable Object> {
    T make(Deadline deadline) throws ExecutionException, InterruptedException, TimeoutException;
  }

  /** Makes a request, and again within its time if a lost member or an interrupt cuts it off. */
  <T extends @Nullable Object> T repeating(long nanos, Attempt<T> attempt) {
    return detached(() -> make(attempt, Deadline.in(nanos), true));
  }

  /** Makes a request only once. If it fails it may have been applied, or may yet be. */
  <T extends @Nullable Object> T once(long nanos, Attempt<T> attempt) {
    return detached(() -> make(attempt, Deadline.in(nanos), false));
  }

  /** The failure of a caller that has waited too long for a lock whose member is answering. */
  CacheException lockedTooLong() {
    return new CacheException(
        "Cache '%s': a key stayed locked for %d s; shorten the writer or entry processor that"
                .formatted(cacheName, connection.lockWaitNanos() / Nanos.SECOND)
            + " holds it, or raise redcache.cluster.timeout");
  }

  static boolean isCausedBy(@Nullable Throwable e, Class<?> kind) {
    return e != null && (kind.isInstance(e) || isCausedBy(e.getCause(), kind));
  }

  private <T extends @Nullable Object> T make(
      Attempt<T> attempt, Deadline deadline, boolean repeat) {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          return attempt.make(deadline);
        } catch (RuntimeException
            | ExecutionException
            | InterruptedException
            | TimeoutException e) {
          boolean cutShort = isCausedBy(e, InterruptedException.class);
          interrupted |= cutShort;
          if (!repeat || deadline.hasPassed() || !(cutShort || (isLost(e) && connection.isUp()))) {
            throw failure(
                e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e);
          }
          LockSupport.parkNanos(RETRY_PAUSE);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private CacheException failure(Throwable e) {
    if (e instanceof CacheException ours) {
      return ours;
    }
    String call = "Cache '" + cacheName + "': a call to " + connection.description();
    if (e instanceof TimeoutException) {
      return new StoreUnreachableException(
          call + " had no answer within redcache.cluster.timeout", e);
    }
    return isLost(e) || !connection.isUp() || NO_CLUSTER.stream().anyMatch(k -> isCausedBy(e, k))
        ? new StoreUnreachableException(call + " failed: " + e, e)
        : new CacheException(call + " failed: " + e, e);
  }

  /** A value that cannot be deserialized fails with an {@code IOException} too. */
  private static boolean isLost(Throwable e) {
    return LOST_MEMBER.stream().anyMatch(kind -> isCausedBy(e, kind))
        && !isCausedBy(e, HazelcastSerializationException.class);
  }

  /**
   * Hazelcast starts its pools' threads on demand. Before Java 24 a new thread inherits the
   * access-control context of its creator's stack, and so would hold the application's class
   * loader.
   */
  @SuppressWarnings("removal")
  private static <T extends @Nullable Object> T detached(PrivilegedAction<T> action) {
    return AccessController.doPrivileged(action);
  }
}

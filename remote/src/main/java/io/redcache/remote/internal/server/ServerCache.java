package io.redcache.remote.internal.server;

import io.redcache.internal.store.TagLog;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One cache on a server. Under each {@link Key} it keeps the bytes of an {@link Envelope}, a {@link
 * LeaseRecord} and a lock, each of which may be missing. It knows nothing of users' classes.
 *
 * <p>Each step is atomic for each key alone. A call ends within a bounded time, keeps the caller's
 * interrupt, and fails only with a {@link javax.cache.CacheException}, which is a {@link
 * StoreUnreachableException} if there was no answer. A write that may have been applied is never
 * sent again unless its condition makes that harmless.
 *
 * <p>Bytes that are no envelope are handed on, so that they are reported. They have the token
 * {@link Envelope#ABSENT}, and meet conditions as an absent entry does.
 */
public interface ServerCache extends AutoCloseable {
  // Read

  /** Absent keys are left out. */
  Map<Key, byte[]> readAll(Collection<Key> keys);

  default byte @Nullable [] read(Key key) {
    return readAll(List.of(key)).get(key);
  }

  /**
   * Changes the times of entries, without waiting for a lock. This is not a write: the lease stays,
   * and the feed need not report it.
   *
   * @return only for the keys where it was not made, {@code LOCKED} or {@code REFUSED}
   */
  Map<Key, Reply> retimeAll(Map<Key, Retiming> retimings);

  /** The keys that have an entry, each at most once, including all that are there throughout. */
  Iterator<Key> keys();

  long size();

  // Elect. No step here waits for a key's lock.

  /** The leases that no write or removal has ended. Keys with none are left out. */
  Map<Key, LeaseRecord> leases(Collection<Key> keys);

  /** As {@link #leases}. The token that the caller last saw may save the server a read. */
  default @Nullable LeaseRecord lease(Key key, long seenToken) {
    return leases(List.of(key)).get(key);
  }

  /** Answers for every key. */
  Map<Key, LeaseSwap.Result> swapLeases(Map<Key, LeaseSwap> swaps);

  /** Ends every lease. When this returns, no load that held one can still be stored. */
  void endLeases();

  // Publish, write and delete

  /**
   * Makes each change whose key meets its condition, and ends that key's lease even if there was no
   * entry. For a locked key it answers {@code LOCKED}, or, if the change is the only one or a
   * routine write, it may wait for the lock. No thread of this node held any of the keys when the
   * call began.
   *
   * @return a reply for every key
   */
  Map<Key, Reply> writeAll(Map<Key, Change> changes);

  /** Whether {@link #writeAll} would take the lock anyway, so that a read before it is wasted. */
  default boolean prefersLocks() {
    return false;
  }

  /**
   * Drops every entry and lease. The feed reports no removals. Waits for the keys that other
   * threads have locked; a listener may call this while its own thread holds some.
   */
  void clear();

  /**
   * As {@link #clear}, but the feed reports each removal.
   *
   * @param counts whether the caller needs the number
   * @return how many entries were live, or nothing if the caller must remove them by key
   */
  default OptionalLong removeAll(boolean counts, long now) {
    return OptionalLong.empty();
  }

  // Exclusive

  /**
   * Locks a key for the current thread, which does not hold it yet.
   *
   * @return null only if it is taken and {@code wait} is false
   */
  @Nullable ServerLock lock(Key key, boolean wait);

  // The rest

  /** Does no I/O: the log is created by its first use. */
  TagLog tagLog();

  /**
   * Says where to report, and how much, in place of any earlier call. It is first called before any
   * other method. Reports must cover every change that is made after it returns.
   */
  void subscribe(Feed feed, Feed.Interest interest);

  /** Follows each of this node's writes, even a failed one, so that a size limit knows to look. */
  default void afterWrite() {}

  /** The server's own housekeeping, such as a size limit. Called at every tick while reachable. */
  default void cleanUp() {}

  /** Releases this node's resources, and never fails. */
  @Override
  void close();
}

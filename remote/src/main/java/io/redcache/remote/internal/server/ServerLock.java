package io.redcache.remote.internal.server;

import org.jspecify.annotations.Nullable;

/**
 * One thread's hold on a key. The server frees it if the holder dies or hangs, without telling the
 * holder. So each change is fenced: it fails with a {@link javax.cache.CacheException} that says
 * "lost the lock" unless the key still has the token that the holder last saw or wrote.
 */
public interface ServerLock {
  /** The entry under the lock, as fetched once and as changed by the holder since. */
  byte @Nullable [] entry();

  /** Makes a change that requires a {@code TOKEN} and keeps no lifetime, and ends the lease. */
  void write(Change change);

  /**
   * Removes the entry, and leaves the lease until {@link
   * io.redcache.internal.store.Lease#keptUntil}.
   */
  void reclaim(long now);

  /** Never fails, and need not wait for the server's answer. */
  void release();
}

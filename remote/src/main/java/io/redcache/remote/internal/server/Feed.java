package io.redcache.remote.internal.server;

import io.redcache.remote.internal.format.Key;
import org.jspecify.annotations.Nullable;

/** What a server reports of one cache. It may include this node's own changes. */
public interface Feed {
  /**
   * What a node needs to hear.
   *
   * @param invalidations the keys that change, for a near cache
   * @param changes their envelopes too, for listeners
   */
  record Interest(boolean invalidations, boolean changes) {}

  /**
   * An entry was written or removed. Changes to one key come in order, on a thread that may block.
   *
   * @param at for a removal, the instant that its node gave; any on the same side of expiry will do
   */
  void changed(Key key, byte @Nullable [] before, byte @Nullable [] after, long at);

  /** A key's entry was changed or evicted. */
  void invalidated(Key key);

  /** The cache was cleared. */
  void invalidatedAll();

  /** A key's lease has ended. This is only a hint that saves its waiters the next poll. */
  void leaseEnded(Key key);

  /** Reports are being lost, so the near cache must not be used. */
  void interrupted();

  /** Reports arrive again, and some may have been lost. */
  void resumed();
}

package io.redcache.remote.internal.store;

import io.redcache.internal.store.Entry;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Feed;
import io.redcache.remote.internal.server.ServerCache;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Follows one cache's changes, made here or reported by the server: it drops near copies, notes
 * deadlines, and passes other nodes' changes on to listeners.
 *
 * <p>An envelope says who wrote it. A removal leaves none, so this node notes its own.
 */
final class Changes implements Feed {
  /** How long an own removal waits for its report, which an outage may have lost. */
  private static final long ECHO_TIMEOUT = 300 * Nanos.SECOND;

  /** Where the reports go that others act on. */
  interface Sink {
    void changedElsewhere(Key key, @Nullable Entry before, @Nullable Entry after, long at);

    void leaseEnded(Key key);
  }

  private final Envelopes envelopes;
  private final DueEntries dueEntries;
  private final @Nullable NearCache near;
  private final Sink sink;

  /** The tokens of the entries that this node removed, and when. */
  private final Map<Long, Long> removedHere = new ConcurrentHashMap<>();

  private volatile boolean watching;

  Changes(Envelopes envelopes, DueEntries dueEntries, @Nullable NearCache near, Sink sink) {
    this.envelopes = envelopes;
    this.dueEntries = dueEntries;
    this.near = near;
    this.sink = sink;
  }

  void watch(ServerCache server, boolean listening) {
    watching = listening;
    server.subscribe(this, new Interest(near != null, listening));
    dueEntries.watch(listening);
  }

  boolean isWatching() {
    return watching;
  }

  /** Follows a write or touch of this node, even a failed one, which may have been applied. */
  void storedHere(Key key, long keptUntil) {
    invalidated(key);
    dueEntries.follow(key, keptUntil);
  }

  /** Notes a removal that this node is about to make, and will report to its listeners itself. */
  void removingHere(long token) {
    if (watching && token != Envelope.ABSENT) {
      removedHere.put(token, System.nanoTime());
    }
  }

  /** Called at every tick. */
  void dropOld() {
    long now = System.nanoTime();
    removedHere.values().removeIf(at -> now - at > ECHO_TIMEOUT);
    if (near != null) {
      near.dropOld();
    }
  }

  @Override
  public void changed(Key key, byte @Nullable [] before, byte @Nullable [] after, long at) {
    invalidated(key); // So that a listener that reads the key sees what it was told.
    if (after == null) {
      removed(key, before, at);
    } else {
      written(key, before, after);
    }
  }

  @Override
  public void invalidated(Key key) {
    if (near != null) {
      near.drop(key);
    }
  }

  @Override
  public void invalidatedAll() {
    if (near != null) {
      near.dropAll();
    }
  }

  @Override
  public void leaseEnded(Key key) {
    sink.leaseEnded(key);
  }

  @Override
  public void interrupted() {
    if (near != null) {
      near.setBypassed(true);
    }
  }

  @Override
  public void resumed() {
    if (near != null) {
      near.setBypassed(false);
    }
    dueEntries.rescan();
  }

  private void written(Key key, byte @Nullable [] before, byte[] after) {
    Envelope written = Envelope.orNull(after);
    if (written == null) {
      return;
    }
    dueEntries.follow(key, written.keptUntil());
    boolean touch = Envelope.tokenOf(before) == written.token();
    StoredEntry entry = touch || envelopes.isWrittenHere(written) ? null : envelopes.open(after);
    if (entry != null) {
      sink.changedElsewhere(key, envelopes.open(before), entry, written.writtenAt());
    }
  }

  private void removed(Key key, byte @Nullable [] before, long at) {
    dueEntries.forget(key);
    StoredEntry entry =
        removedHere.remove(Envelope.tokenOf(before)) != null ? null : envelopes.open(before);
    if (entry != null) {
      sink.changedElsewhere(key, entry, null, at);
    }
  }
}

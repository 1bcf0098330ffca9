package io.redcache.hazelcast.internal.store;

import static io.redcache.hazelcast.internal.cluster.SharedMap.orForeign;

import com.hazelcast.core.EntryEvent;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.map.listener.EntryEvictedListener;
import com.hazelcast.map.listener.EntryExpiredListener;
import com.hazelcast.map.listener.EntryRemovedListener;
import com.hazelcast.map.listener.EntryUpdatedListener;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns Hazelcast's events into other nodes' changes, while this node has listeners.
 *
 * <p>An envelope says who wrote it and when. A removal leaves none, so this node notes its own, and
 * the kind of event tells the time: {@link KeyLock#erase} removes what was live and evicts what had
 * expired.
 */
final class ChangeFeed
    implements EntryAddedListener<Object, Object>,
        EntryUpdatedListener<Object, Object>,
        EntryRemovedListener<Object, Object>,
        EntryEvictedListener<Object, Object>,
        EntryExpiredListener<Object, Object> {

  /** How long an own removal waits for its event, which an outage may have lost. */
  private static final long ECHO_TIMEOUT = 300 * Nanos.SECOND;

  /** Where the changes go. */
  interface Sink {
    void changed(Key key, @Nullable StoredEntry before, @Nullable StoredEntry after, long at);
  }

  private final Entries entries;
  private final Reclaimer reclaimer;
  private final StoreClock clock;
  private final Sink sink;

  /** The tokens of the entries that this node removed, and when. */
  private final Map<Long, Long> removedHere = new ConcurrentHashMap<>();

  private volatile boolean watching;
  private volatile long watchingSince;

  ChangeFeed(Entries entries, Reclaimer reclaimer, StoreClock clock, Sink sink) {
    this.entries = entries;
    this.reclaimer = reclaimer;
    this.clock = clock;
    this.sink = sink;
  }

  void watch(boolean listening) {
    if (listening && !watching) {
      watchingSince = clock.now();
    }
    watching = listening;
    if (listening) {
      entries.map().listen(this, true);
    } else {
      entries.map().unlisten(this);
    }
    reclaimer.watch(listening);
  }

  /** Notes a removal that this node is about to make, and will report to its listeners itself. */
  void removingHere(StoredEntry entry) {
    if (watching) {
      removedHere.put(entry.envelope().token(), System.nanoTime());
    }
  }

  void dropLostEchoes() {
    long now = System.nanoTime();
    removedHere.values().removeIf(at -> now - at > ECHO_TIMEOUT);
  }

  /** Whether an entry that Hazelcast evicted went for its age, and not for the size limit. */
  static boolean hadExpired(Envelope envelope, long now) {
    return Nanos.plus(now, StoreClock.ERROR) >= new StoredEntry(envelope, null).expiresAt();
  }

  @Override
  public void entryAdded(EntryEvent<Object, Object> event) {
    Object stored = orForeign(event::getValue);
    Envelope written = Entries.envelopeOf(stored);
    if (written == null || !(orForeign(event::getKey) instanceof byte[] bytes)) {
      return;
    }
    Key key = new Key(bytes);
    reclaimer.follow(key, new StoredEntry(written, null).keptUntil());
    if (entries.isWrittenHere(written)) {
      return;
    }
    StoredEntry before = entries.open(orForeign(event::getOldValue));
    if (StoredEntry.tokenOf(before) != written.token()) { // The same token marks a touch.
      StoredEntry after = entries.open(stored);
      if (after != null) {
        sink.changed(key, before, after, written.writtenAt());
      }
    }
  }

  @Override
  public void entryUpdated(EntryEvent<Object, Object> event) {
    entryAdded(event);
  }

  @Override
  public void entryRemoved(EntryEvent<Object, Object> event) {
    gone(event, true);
  }

  @Override
  public void entryEvicted(EntryEvent<Object, Object> event) {
    gone(event, false);
  }

  @Override
  public void entryExpired(EntryEvent<Object, Object> event) {
    // Hazelcast's clear skips entries past their TTL, so an old one may be of a destroyed cache.
    Envelope old = Entries.envelopeOf(orForeign(event::getOldValue));
    if (old != null && new StoredEntry(old, null).keptUntil() >= watchingSince) {
      gone(event, false);
    }
  }

  private void gone(EntryEvent<Object, Object> event, boolean wasLive) {
    if (!(orForeign(event::getKey) instanceof byte[] bytes)) {
      return;
    }
    Key key = new Key(bytes);
    reclaimer.forget(key);
    StoredEntry before = entries.open(orForeign(event::getOldValue));
    if (before == null || removedHere.remove(before.envelope().token()) != null) {
      return;
    }
    long now = clock.now();
    if (wasLive) {
      sink.changed(key, before, null, Math.min(now, before.expiresAt() - 1));
    } else if (hadExpired(before.envelope(), now)) {
      sink.changed(key, before, null, Math.max(now, before.expiresAt()));
    }
  }
}

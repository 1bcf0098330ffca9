package io.redcache.hazelcast.internal.store;

import static io.redcache.hazelcast.internal.cluster.SharedMap.orForeign;

import com.hazelcast.core.EntryEvent;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.map.listener.EntryEvictedListener;
import com.hazelcast.map.listener.EntryExpiredListener;
import com.hazelcast.map.listener.EntryRemovedListener;
import com.hazelcast.map.listener.EntryUpdatedListener;
import io.redcache.hazelcast.internal.member.Stored;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Feed;
import io.redcache.remote.internal.server.StoreClock;
import org.jspecify.annotations.Nullable;

/**
 * Turns Hazelcast's events into reports of changes, while this node has listeners.
 *
 * <p>A removal leaves no envelope to say when it was made, so the kind of event tells: every node
 * removes what was live, and evicts what had expired.
 */
final class ChangeFeed
    implements EntryAddedListener<Object, Object>,
        EntryUpdatedListener<Object, Object>,
        EntryRemovedListener<Object, Object>,
        EntryEvictedListener<Object, Object>,
        EntryExpiredListener<Object, Object> {
  private final CacheMaps maps;
  private final Feed feed;
  private volatile boolean watching;
  private volatile long watchingSince;

  ChangeFeed(CacheMaps maps, Feed feed) {
    this.maps = maps;
    this.feed = feed;
  }

  void watch(boolean listening) {
    if (listening && !watching) {
      watchingSince = maps.clock().now();
    }
    watching = listening;
    if (listening) {
      maps.entries().listen(this, true);
    } else {
      maps.entries().unlisten(this);
    }
  }

  /** Whether an entry that Hazelcast evicted went for its age, and not for the size limit. */
  static boolean hadExpired(Envelope envelope, long now) {
    return Nanos.plus(now, StoreClock.ERROR) >= envelope.expiresAt();
  }

  static byte @Nullable [] oldValue(EntryEvent<Object, Object> event) {
    return Stored.bytes(orForeign(event::getOldValue));
  }

  @Override
  public void entryAdded(EntryEvent<Object, Object> event) {
    if (orForeign(event::getKey) instanceof byte[] key
        && orForeign(event::getValue) instanceof byte[] after) {
      feed.changed(new Key(key), oldValue(event), after, maps.clock().now());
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
    Envelope old = Envelope.orNull(oldValue(event));
    if (old != null && old.keptUntil() >= watchingSince) {
      gone(event, false);
    }
  }

  private void gone(EntryEvent<Object, Object> event, boolean wasLive) {
    if (!(orForeign(event::getKey) instanceof byte[] bytes)) {
      return;
    }
    Key key = new Key(bytes);
    byte[] before = oldValue(event);
    Envelope old = Envelope.orNull(before);
    long now = maps.clock().now();
    if (old != null && wasLive) {
      feed.changed(key, before, null, Math.min(now, old.expiresAt() - 1));
    } else if (old != null && hadExpired(old, now)) {
      feed.changed(key, before, null, Math.max(now, old.expiresAt()));
    } else {
      feed.changed(key, null, null, now); // Listeners hear nothing of an eviction.
    }
  }
}

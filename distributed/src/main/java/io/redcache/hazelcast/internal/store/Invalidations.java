package io.redcache.hazelcast.internal.store;

import static io.redcache.hazelcast.internal.cluster.SharedMap.orForeign;

import com.hazelcast.core.EntryEvent;
import com.hazelcast.map.MapEvent;
import com.hazelcast.map.listener.EntryEvictedListener;
import com.hazelcast.map.listener.EntryRemovedListener;
import com.hazelcast.map.listener.EntryUpdatedListener;
import com.hazelcast.map.listener.MapClearedListener;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Feed;

/** Turns Hazelcast's events, without their values, into reports for a near cache. */
record Invalidations(Feed feed)
    implements EntryUpdatedListener<Object, Object>,
        EntryRemovedListener<Object, Object>,
        EntryEvictedListener<Object, Object>,
        MapClearedListener {
  @Override
  public void entryUpdated(EntryEvent<Object, Object> event) {
    if (orForeign(event::getKey) instanceof byte[] key) {
      feed.invalidated(new Key(key));
    }
  }

  @Override
  public void entryRemoved(EntryEvent<Object, Object> event) {
    entryUpdated(event);
  }

  @Override
  public void entryEvicted(EntryEvent<Object, Object> event) {
    entryUpdated(event);
  }

  @Override
  public void mapCleared(MapEvent event) {
    feed.invalidatedAll();
  }
}

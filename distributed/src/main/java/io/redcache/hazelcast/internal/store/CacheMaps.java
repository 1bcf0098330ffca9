package io.redcache.hazelcast.internal.store;

import io.redcache.hazelcast.internal.cluster.Connection;
import io.redcache.hazelcast.internal.cluster.SharedMap;
import io.redcache.hazelcast.internal.format.Names;
import io.redcache.hazelcast.internal.member.Step;
import io.redcache.hazelcast.internal.member.Stored;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Maps;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.StoreClock;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * One cache's two maps.
 *
 * @param evictable whether the cache has a size limit
 */
record CacheMaps(
    Connection connection,
    String namespace,
    String cacheName,
    SharedMap entries,
    SharedMap leases,
    StoreClock clock,
    boolean evictable) {
  byte @Nullable [] read(Key key) {
    return Stored.bytes(entries.read(key));
  }

  Map<Key, byte[]> readAll(Collection<Key> keys) {
    return keys.isEmpty() ? Map.of() : Maps.transform(entries.readAll(keys), Stored::bytes);
  }

  /** The setting of a step on the entry map. */
  Step.Setting onEntries() {
    return new Step.Setting(Names.leases(namespace, cacheName), clock.now(), clock.margin());
  }

  /** The setting of a step on the lease map. */
  Step.Setting onLeases() {
    return new Step.Setting(Names.entries(namespace, cacheName), clock.now(), clock.margin());
  }

  /** Whether a call was cut off by the loss of a member, so that the next may well be answered. */
  boolean isLostMember(CacheException e) {
    return e instanceof StoreUnreachableException
        && !(e.getCause() instanceof TimeoutException)
        && connection.isUp();
  }

  /**
   * Finds out whether a change that failed was made. It is not sent again, since it may have been
   * made and overwritten, and a second try would undo that write.
   */
  Reply confirm(Key key, Change change, CacheException failure) {
    if (isLostMember(failure) && change.isShownBy(read(key))) {
      return change.madeUnseen();
    }
    throw failure;
  }
}

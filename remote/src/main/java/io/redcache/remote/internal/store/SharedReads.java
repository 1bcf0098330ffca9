package io.redcache.remote.internal.store;

import io.redcache.internal.store.Entry;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.ServerCache;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one cache's entries, through the near cache if it has one. */
final class SharedReads {
  private final ServerCache server;
  private final Envelopes envelopes;
  private final Touches touches;
  private final @Nullable NearCache near;

  SharedReads(ServerCache server, Envelopes envelopes, Touches touches, @Nullable NearCache near) {
    this.server = server;
    this.envelopes = envelopes;
    this.touches = touches;
    this.near = near;
  }

  boolean hasNearCache() {
    return near != null;
  }

  /** The near cache's copy, which is before its window. */
  @Nullable StoredEntry copy(Key key) {
    return near == null ? null : touches.seenThrough(key, near.find(key));
  }

  @Nullable StoredEntry get(Key key) {
    if (near == null) {
      return peek(key);
    }
    StoredEntry entry = near.find(key);
    if (entry == null) {
      NearCache.Copy claim = near.claim(key);
      entry = envelopes.open(server.read(key));
      near.fill(key, claim, entry);
    }
    return touches.seenThrough(key, entry);
  }

  Map<Key, Entry> getAll(Collection<Key> keys) {
    if (near == null) {
      return peekAll(keys);
    }
    Map<Key, Entry> found = new HashMap<>();
    Map<Key, NearCache.@Nullable Copy> claims = new HashMap<>();
    for (Key key : keys) {
      if (found.computeIfAbsent(key, this::copy) == null) {
        claims.put(key, near.claim(key));
      }
    }
    Map<Key, byte[]> fetched = claims.isEmpty() ? Map.of() : server.readAll(claims.keySet());
    for (Key key : claims.keySet()) {
      StoredEntry entry = envelopes.open(fetched.get(key));
      near.fill(key, claims.get(key), entry);
      found.computeIfAbsent(key, k -> touches.seenThrough(key, entry));
    }
    return found;
  }

  @Nullable StoredEntry peek(Key key) {
    return open(key, server.read(key));
  }

  Map<Key, Entry> peekAll(Collection<Key> keys) {
    Map<Key, Entry> found = new HashMap<>();
    if (!keys.isEmpty()) {
      server
          .readAll(keys)
          .forEach((key, stored) -> found.computeIfAbsent(key, k -> open(key, stored)));
    }
    return found;
  }

  /** The entry in what the server holds for a key. */
  @Nullable StoredEntry open(Key key, byte @Nullable [] stored) {
    return touches.seenThrough(key, envelopes.open(stored));
  }
}

package io.redcache.redis.internal.server;

import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Written.Status;
import io.redcache.internal.time.Background;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.Request;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import io.redcache.remote.internal.server.CacheSpec;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Feed;
import io.redcache.remote.internal.server.LeaseSwap;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.Retiming;
import io.redcache.remote.internal.server.ServerCache;
import io.redcache.remote.internal.server.ServerLock;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Spliterators;
import java.util.concurrent.Future;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * One cache in Redis.
 *
 * <p>Each entry is a Redis key with its own time to live, so Redis evicts entries one by one. Each
 * bucket lists its entries in an index, and <b>what the index does not list does not exist</b>. So
 * nothing scans the server's keys, and if Redis evicts an index no entry is left that {@link
 * #clear} could miss. A bucket's leases are one hash and its locks another, each value led by its
 * deadline.
 */
final class RedisCache implements ServerCache {
  private static final int DEADLINE_BYTES = Long.BYTES;

  private final CacheSpec spec;
  private final Client client;
  private final Background background;
  private final Buckets buckets;
  private final EntryReads reads;
  private final Writes writes;
  private final RedisLocks locks;
  private final Pruner pruner;
  private final Future<?> renewals;
  private volatile @Nullable Reports reports;

  RedisCache(CacheSpec spec, Client client, Buckets buckets, Background background) {
    this.spec = spec;
    this.client = client;
    this.background = background;
    this.buckets = buckets;
    reads = new EntryReads(client, buckets);
    writes = new Writes(buckets, spec.clock());
    locks = new RedisLocks(spec.cacheName(), client, buckets, writes);
    pruner = new Pruner(client, buckets);
    // Not part of cleanUp, which a listener can hold up.
    renewals = background.housekeep(spec.cacheName(), locks::renew);
  }

  @Override
  public Map<Key, byte[]> readAll(Collection<Key> keys) {
    return reads.readAll(keys);
  }

  @Override
  public byte @Nullable [] read(Key key) {
    return reads.read(key);
  }

  @Override
  public Map<Key, Reply> retimeAll(Map<Key, Retiming> retimings) {
    Map<Key, Reply> replies = writes.retime(retimings);
    replies.values().removeIf(Reply::wasMade);
    return replies;
  }

  @Override
  public Iterator<Key> keys() {
    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(buckets.pages(), 0), false)
        .flatMap(List::stream)
        .distinct()
        .iterator();
  }

  @Override
  public long size() {
    return buckets.callEach(bucket -> Request.of("ZCARD").key(bucket.index())).stream()
        .mapToLong(answer -> answer.number(0))
        .sum();
  }

  @Override
  public Map<Key, LeaseRecord> leases(Collection<Key> keys) {
    Map<Key, LeaseRecord> leases = new HashMap<>();
    buckets.run(
        keys,
        (bucket, batch) -> {
          Request request = Request.of("HMGET").key(bucket.leases());
          batch.forEach(key -> request.add(key.bytes()));
          return request;
        },
        (key, answer, position) ->
            leases.compute(key, (same, none) -> leaseIn(answer.bytesOrNull(position))));
    if (!leases.isEmpty()) {
      followLeases();
    }
    return leases;
  }

  @Override
  public Map<Key, LeaseSwap.Result> swapLeases(Map<Key, LeaseSwap> swaps) {
    Map<Key, LeaseSwap.Result> results = new HashMap<>();
    buckets.run(
        swaps.keySet(),
        (bucket, batch) ->
            bucket.request(
                Scripts.SWAP_LEASES,
                batch,
                (request, key) -> add(request, Objects.requireNonNull(swaps.get(key)))),
        (key, answer, position) -> {
          boolean made = answer.number(3 * position) == 1;
          byte[] lease = answer.bytesOrNull(3 * position + 1);
          if (!made && lease != null) {
            followLeases();
          }
          results.put(
              key,
              new LeaseSwap.Result(made, leaseIn(lease), answer.bytesOrNull(3 * position + 2)));
        });
    return results;
  }

  @Override
  public void endLeases() {
    buckets.callEach(bucket -> Request.of("UNLINK").key(bucket.leases()));
  }

  @Override
  public Map<Key, Reply> writeAll(Map<Key, Change> changes) {
    return writes.write(changes, Writes.NOBODY);
  }

  @Override
  public void clear() {
    sweep(OptionalLong.empty());
  }

  @Override
  public OptionalLong removeAll(boolean counts, long now) {
    return OptionalLong.of(sweep(OptionalLong.of(now)));
  }

  @Override
  public @Nullable ServerLock lock(Key key, boolean wait) {
    return locks.lock(key, wait);
  }

  @Override
  public TagLog tagLog() {
    return new RedisTagLog(client, buckets.all().get(0).tagLog());
  }

  @Override
  public void subscribe(Feed feed, Feed.Interest interest) {
    Reports current = reports;
    if (current == null) {
      current = new Reports(spec.cacheName(), client, buckets, feed, background);
      reports = current;
    }
    current.want(interest);
  }

  @Override
  public void cleanUp() {
    client.quietly(pruner::pruneIfDue);
  }

  @Override
  public void close() {
    renewals.cancel(false);
    Reports current = reports;
    if (current != null) {
      current.close();
    }
  }

  /**
   * Deletes all that the cache has in Redis. It waits for no lock, and their holders are fenced.
   */
  void destroy() {
    endLeases();
    buckets
        .pages()
        .forEachRemaining(page -> writes.sweep(page, key -> Writes.ANYBODY, OptionalLong.empty()));
    buckets.callEach(bucket -> Request.of("UNLINK").key(bucket.tagLog()).key(bucket.locks()));
  }

  /**
   * Ends the leases first, so that no older load is stored behind the sweep. Counts live entries.
   */
  private long sweep(OptionalLong reportedAt) {
    endLeases();
    long live = 0;
    for (Iterator<List<Key>> pages = buckets.pages(); pages.hasNext(); ) {
      for (Map.Entry<Key, Status> swept :
          writes.sweep(pages.next(), locks::ownerHere, reportedAt).entrySet()) {
        Status status = swept.getValue();
        while (status == Status.LOCKED) {
          status = sweepUnderLock(swept.getKey(), reportedAt);
        }
        live += status == Status.OVER_LIVE ? 1 : 0;
      }
    }
    return live;
  }

  private @Nullable Status sweepUnderLock(Key key, OptionalLong reportedAt) {
    ServerLock lock = Objects.requireNonNull(locks.lock(key, true));
    try {
      return writes.sweep(List.of(key), locks::ownerHere, reportedAt).get(key);
    } finally {
      lock.release();
    }
  }

  private static @Nullable LeaseRecord leaseIn(byte @Nullable [] stored) {
    return stored == null || stored.length < DEADLINE_BYTES
        ? null
        : LeaseRecord.fromBytes(Arrays.copyOfRange(stored, DEADLINE_BYTES, stored.length));
  }

  private void add(Request request, LeaseSwap swap) {
    Long expected = swap.expectedId();
    int kind =
        switch (swap.kind()) {
          case ELECTION -> 0;
          case REPLACEMENT -> 1;
          case HEARTBEAT -> 2;
        };
    ByteBuffer terms = ByteBuffer.allocate(1 + Long.BYTES * (expected == null ? 1 : 2));
    terms.put((byte) kind).putLong(swap.token());
    if (expected != null) {
      terms.putLong(expected);
    }
    LeaseRecord next = swap.next();
    request
        .add(terms.array())
        .add(spec.clock().ttlMillis(swap.keptUntil()))
        .add(next == null ? Scripts.NOTHING : next.encode());
  }

  private void followLeases() {
    Reports current = reports;
    if (current != null) {
      current.followLeases();
    }
  }
}

package io.redcache.redis.internal.server;

import io.redcache.redis.internal.client.Client;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Feed;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import javax.cache.CacheException;

/**
 * Turns a cache's messages into a {@link Feed}.
 *
 * <p>Invalidations go straight from the I/O thread. Changes may block in a listener, so they queue
 * for one worker, up to a bound beyond which they are dropped as if the subscription had been lost.
 */
final class Reports {
  private static final System.Logger LOG = System.getLogger("io.redcache");
  private static final long MOST_QUEUED_BYTES = 64L << 20;
  private static final byte ONE_KEY = 'k';

  private final String cacheName;
  private final Feed feed;
  private final Executor workers;
  private final Topic invalidations;
  private final Topic changes;
  private final Topic leases;
  private final AtomicBoolean followsLeases = new AtomicBoolean();
  private final Queue<byte[]> queued = new ConcurrentLinkedQueue<>();
  private final AtomicLong queuedBytes = new AtomicLong();
  private final AtomicBoolean overflowed = new AtomicBoolean();
  private final Set<String> lostTopics = new HashSet<>();

  Reports(String cacheName, Client client, Buckets buckets, Feed feed, Executor workers) {
    this.cacheName = cacheName;
    this.feed = feed;
    this.workers = workers;
    invalidations =
        new Topic(client, buckets, "keys", this::invalidate, whole -> note("keys", whole));
    changes = new Topic(client, buckets, "changes", this::enqueue, whole -> note("changes", whole));
    leases =
        new Topic(client, buckets, "leases", key -> feed.leaseEnded(new Key(key)), whole -> {});
  }

  void want(Feed.Interest interest) {
    invalidations.want(interest.invalidations());
    changes.want(interest.changes());
    if (!interest.changes()) {
      note("changes", true);
    }
  }

  /** Starts to hear of leases that end, which a node needs only once it has met one. */
  void followLeases() {
    if (!followsLeases.get() && followsLeases.compareAndSet(false, true)) {
      workers.execute(
          () -> {
            try {
              leases.want(true);
            } catch (StoreUnreachableException e) {
              followsLeases.set(false);
            } catch (CacheException e) {
              LOG.log(Level.DEBUG, "Callers will poll for the end of a lease", e);
            }
          });
    }
  }

  void close() {
    invalidations.close();
    changes.close();
    workers.execute(leases::close);
  }

  private synchronized void note(String topic, boolean whole) {
    if (!whole && lostTopics.add(topic) && lostTopics.size() == 1) {
      feed.interrupted();
    } else if (whole && lostTopics.remove(topic) && lostTopics.isEmpty()) {
      feed.resumed();
    }
  }

  private void invalidate(byte[] message) {
    if (message.length > 0 && message[0] == ONE_KEY) {
      feed.invalidated(new Key(Arrays.copyOfRange(message, 1, message.length)));
    } else {
      feed.invalidatedAll();
    }
  }

  private void enqueue(byte[] message) {
    if (queuedBytes.get() > MOST_QUEUED_BYTES) {
      if (overflowed.compareAndSet(false, true)) {
        note("queue", false);
        LOG.log(
            Level.WARNING,
            "Cache ''{0}'' drops events of other nodes, because a listener is too slow",
            cacheName);
      }
      return;
    }
    queued.add(message);
    if (queuedBytes.getAndAdd(weight(message)) == 0) {
      workers.execute(this::drain);
    }
  }

  /** Runs on one worker at a time: the one that the first byte in the queue started. */
  private void drain() {
    byte[] message;
    do {
      message = queued.remove();
      try {
        report(ByteBuffer.wrap(message));
      } catch (RuntimeException | Error e) {
        LOG.log(
            Level.WARNING, "Cache '" + cacheName + "' could not report another node's change", e);
      }
    } while (queuedBytes.addAndGet(-weight(message)) > 0);
    if (overflowed.compareAndSet(true, false)) {
      note("queue", true);
    }
  }

  private void report(ByteBuffer in) {
    long at = in.getLong();
    int keyLength = in.getInt();
    int beforeLength = in.getInt();
    byte[] key = take(in, keyLength);
    byte[] before = take(in, beforeLength);
    byte[] after = take(in, in.remaining());
    feed.changed(
        new Key(key), before.length == 0 ? null : before, after.length == 0 ? null : after, at);
  }

  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static long weight(byte[] message) {
    return message.length + 1L;
  }
}

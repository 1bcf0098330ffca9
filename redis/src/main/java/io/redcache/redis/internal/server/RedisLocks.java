package io.redcache.redis.internal.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.redcache.redis.internal.client.Answer;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.Deadline;
import io.redcache.redis.internal.client.Request;
import io.redcache.redis.internal.client.Script;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.ServerLock;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * The locks of one cache's keys.
 *
 * <p>A lock is a random owner and a deadline, which this node renews, so a dead holder frees it.
 * Redis can also lose it, so a write under it is fenced by the entry's token. This node's threads
 * queue here, and only the first polls the server. The first to find a lock taken has it reserved
 * when it is freed, or a busy node would keep it from all others.
 */
final class RedisLocks {
  private static final long SHORTEST_TTL_MILLIS = SECONDS.toMillis(10);
  private static final long RENEWAL_NANOS = SECONDS.toNanos(2);
  private static final long RESERVATION_MILLIS = 250;
  private static final long FIRST_PAUSE_NANOS = 100_000;
  private static final long LONGEST_PAUSE_NANOS = MILLISECONDS.toNanos(20);
  private static final Duration WAIT_BEYOND_TTL = Duration.ofSeconds(50);

  /** This node's threads that hold or want one key. Only the map's {@code compute} counts them. */
  private static final class Turns {
    final ReentrantLock turn = new ReentrantLock(true);
    int threads;
    volatile @Nullable Hold hold;

    /** The last time that Redis did not answer a thread whose turn it was. */
    volatile @Nullable StoreUnreachableException silence;

    <T> T noting(Supplier<T> call) {
      try {
        return call.get();
      } catch (StoreUnreachableException e) {
        silence = e;
        throw e;
      }
    }

    /** Those who queued meanwhile share a failure, or each would wait for a timeout in turn. */
    @SuppressWarnings("ReferenceEquality")
    void requireNoSilenceSince(@Nullable StoreUnreachableException known) {
      StoreUnreachableException latest = silence;
      if (latest != null && latest != known) {
        throw new StoreUnreachableException(String.valueOf(latest.getMessage()), latest);
      }
    }
  }

  private final String cacheName;
  private final Client client;
  private final Buckets buckets;
  private final Writes writes;
  private final long ttlMillis;
  private final Duration longestWait;
  private final Map<Key, Turns> byKey = new ConcurrentHashMap<>();

  RedisLocks(String cacheName, Client client, Buckets buckets, Writes writes) {
    this.cacheName = cacheName;
    this.client = client;
    this.buckets = buckets;
    this.writes = writes;
    ttlMillis = Math.max(SHORTEST_TTL_MILLIS, client.timeout().toMillis());
    longestWait = WAIT_BEYOND_TTL.plusMillis(ttlMillis);
  }

  @Nullable ServerLock lock(Key key, boolean wait) {
    Deadline deadline = Deadline.after(wait ? longestWait : Duration.ZERO);
    Turns turns = join(key);
    StoreUnreachableException silence = turns.silence;
    Hold hold = null;
    try {
      if (deadline.tryLock(turns.turn)) {
        turns.requireNoSilenceSince(silence);
        hold = take(key, turns, wait, deadline);
      }
    } finally {
      if (hold == null) {
        leave(key, turns);
      }
    }
    if (hold == null && wait) {
      throw new CacheException(
          "Cache '%s': a key has been locked for %d s; look for an entry processor or a writer that hangs"
              .formatted(cacheName, longestWait.toSeconds()));
    }
    return hold;
  }

  /** The owner under which the current thread holds a key, if it does. */
  long ownerHere(Key key) {
    Turns turns = byKey.get(key);
    Hold hold = turns != null && turns.turn.isHeldByCurrentThread() ? turns.hold : null;
    return hold == null ? Writes.NOBODY : hold.owner;
  }

  /** Renews the locks that have been held for a while. */
  void renew() {
    for (Turns turns : byKey.values()) {
      Hold hold = turns.hold;
      if (hold != null && System.nanoTime() - hold.renewedAt > RENEWAL_NANOS) {
        hold.renewedAt = System.nanoTime();
        client.post(onLock(Scripts.RENEW_LOCK, hold.key, hold.owner).add(ttlMillis));
      }
    }
  }

  private @Nullable Hold take(Key key, Turns turns, boolean wait, Deadline deadline) {
    long owner = ThreadLocalRandom.current().nextLong() | 1;
    Bucket bucket = buckets.of(key);
    Request request =
        bucket
            .onIndex(Scripts.LOCK, List.of(key))
            .key(bucket.locks())
            .add(Scripts.eightBytes(owner))
            .add(ttlMillis)
            .add(wait ? 1 : 0);
    for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(pause * 3 / 2, LONGEST_PAUSE_NANOS)) {
      Answer answer = turns.noting(() -> client.call(request));
      if (answer.number(0) == 1) {
        Hold hold = new Hold(key, turns, owner, answer.bytesOrNull(1));
        turns.hold = hold;
        return hold;
      }
      if (deadline.hasPassed()) {
        return null;
      }
      Deadline.pause(pause);
    }
  }

  private Turns join(Key key) {
    return byKey.compute(
        key,
        (unused, known) -> {
          Turns turns = known == null ? new Turns() : known;
          turns.threads++;
          return turns;
        });
  }

  private void leave(Key key, Turns turns) {
    if (turns.turn.isHeldByCurrentThread()) {
      turns.hold = null;
      turns.turn.unlock();
    }
    byKey.compute(key, (unused, known) -> --turns.threads == 0 ? null : turns);
  }

  private Request onLock(Script script, Key key, long owner) {
    return Request.of(script)
        .key(buckets.of(key).locks())
        .add(key.bytes())
        .add(Scripts.eightBytes(owner));
  }

  /** A lock that this node has. */
  private final class Hold implements ServerLock {
    final Key key;
    final long owner;
    volatile long renewedAt = System.nanoTime();
    private final Turns turns;
    private byte @Nullable [] entry;

    Hold(Key key, Turns turns, long owner, byte @Nullable [] entry) {
      this.key = key;
      this.turns = turns;
      this.owner = owner;
      this.entry = entry;
    }

    @Override
    public byte @Nullable [] entry() {
      return entry;
    }

    @Override
    public void write(Change change) {
      requireMade(turns.noting(() -> writes.write(Map.of(key, change), owner)));
      entry = change.resultOver(entry);
    }

    @Override
    public void reclaim(long now) {
      requireMade(writes.reclaim(key, Envelope.tokenOf(entry), now, owner));
      entry = null;
    }

    @Override
    public void release() {
      // Sent before the next thread's turn, so that it reaches the server ahead of that one's try.
      client.post(onLock(Scripts.UNLOCK, key, owner).add(RESERVATION_MILLIS));
      leave(key, turns);
    }

    private void requireMade(Map<Key, Reply> replies) {
      if (!replies.values().stream().allMatch(Reply::wasMade)) {
        throw new CacheException(
            "Cache '%s' lost the lock on a key, or Redis lost its entry, so the change was not made; try again"
                .formatted(cacheName));
      }
    }
  }
}

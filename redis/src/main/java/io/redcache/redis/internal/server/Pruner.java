package io.redcache.redis.internal.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.redcache.redis.internal.client.Answer;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.Request;
import io.redcache.remote.internal.format.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Keeps a cache's buckets from growing past what they need. Redis tells nobody when it deletes a
 * key. One that has expired is known by its score. Evicted ones, and old leases and locks, are
 * found by sampling, which goes on while a sample holds many.
 */
final class Pruner {
  private static final long PERIOD_NANOS = SECONDS.toNanos(5);
  private static final int EXPIRED_PER_SCRIPT = 2_000;
  private static final int FIRST_SAMPLE = 16;
  private static final int MOST_ROUNDS = 200;

  /** Sampling ends when fewer than one in this many keys have been evicted. */
  private static final int TOLERATED = 10;

  private final Client client;
  private final List<Bucket> buckets;
  private volatile long dueAt = System.nanoTime() + SECONDS.toNanos(1);

  Pruner(Client client, Buckets buckets) {
    this.client = client;
    this.buckets = buckets.all();
  }

  void pruneIfDue() {
    if (System.nanoTime() - dueAt < 0) {
      return;
    }
    dueAt = System.nanoTime() + PERIOD_NANOS;
    List<Bucket> left = buckets;
    for (int round = 0; round < MOST_ROUNDS && !left.isEmpty(); round++) {
      left = prune(left, round == 0 ? FIRST_SAMPLE : Buckets.KEYS_PER_SCRIPT);
    }
    if (!left.isEmpty()) {
      dueAt = System.nanoTime();
    }
  }

  /** Returns the buckets that need more. */
  private List<Bucket> prune(List<Bucket> some, int sampleSize) {
    List<Answer> trimmed =
        client.callAll(
            some.stream()
                .map(
                    bucket ->
                        Request.of(Scripts.TRIM)
                            .key(bucket.index())
                            .key(bucket.leases())
                            .key(bucket.locks())
                            .add(EXPIRED_PER_SCRIPT)
                            .add(sampleSize))
                .toList());
    List<Request> checks = new ArrayList<>();
    for (int i = 0; i < some.size(); i++) {
      Answer answer = trimmed.get(i);
      List<Key> sample =
          IntStream.range(1, answer.size()).mapToObj(at -> new Key(answer.bytes(at))).toList();
      checks.add(some.get(i).onIndex(Scripts.FORGET, sample));
    }
    List<Answer> evicted = client.callAll(checks);
    return IntStream.range(0, some.size())
        .filter(
            i -> trimmed.get(i).number(0) == 1 || evicted.get(i).number(0) * TOLERATED > sampleSize)
        .mapToObj(some::get)
        .toList();
  }
}

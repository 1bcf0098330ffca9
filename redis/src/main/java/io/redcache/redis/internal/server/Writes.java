package io.redcache.redis.internal.server;

import static io.redcache.redis.internal.server.Scripts.NOTHING;

import io.redcache.internal.store.Written.Status;
import io.redcache.redis.internal.client.Request;
import io.redcache.redis.internal.client.Script;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.Retiming;
import io.redcache.remote.internal.server.StoreClock;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/** The steps that change entries, put into the terms of their scripts. */
final class Writes {
  /** The owner of no lock. */
  static final long NOBODY = 0;

  /** Lets a sweep pass every lock. Real owners are odd. */
  static final long ANYBODY = 2;

  private static final int TERMS_BYTES = 26;
  private static final int KEEPS_LIFETIME = 1;
  private static final int KEEPS_LEASE = 2;

  /** By their codes in the scripts. */
  private static final List<Status> STATUSES =
      List.of(
          Status.OVER_NOTHING,
          Status.OVER_LIVE,
          Status.OVER_EXPIRED,
          Status.REFUSED,
          Status.LOCKED);

  private final Buckets buckets;
  private final StoreClock clock;

  Writes(Buckets buckets, StoreClock clock) {
    this.buckets = buckets;
    this.clock = clock;
  }

  Map<Key, Reply> write(Map<Key, Change> changes, long owner) {
    return run(
        Scripts.WRITE,
        changes,
        (request, change) ->
            add(request, change, change.keepsLifetime() ? KEEPS_LIFETIME : 0, owner));
  }

  /** Deletes the entry with a token, and leaves the lease. */
  Map<Key, Reply> reclaim(Key key, long token, long now, long owner) {
    Change removal = new Change(Change.Requires.TOKEN, token, null, null, false, now, now);
    return run(
        Scripts.WRITE,
        Map.of(key, removal),
        (request, change) -> add(request, change, KEEPS_LEASE, owner));
  }

  Map<Key, Reply> retime(Map<Key, Retiming> retimings) {
    return run(
        Scripts.RETIME,
        retimings,
        (request, retiming) ->
            request
                .add(retiming.expected())
                .add(retiming.header())
                .add(clock.ttlMillis(retiming.keptUntil())));
  }

  /**
   * Deletes entries whatever they hold.
   *
   * @param reportedAt the instant to give to listeners, or nothing if they are not to hear
   */
  Map<Key, Status> sweep(
      Collection<Key> keys, ToLongFunction<Key> owners, OptionalLong reportedAt) {
    byte[] now = reportedAt.isPresent() ? Scripts.eightBytes(reportedAt.getAsLong()) : NOTHING;
    Map<Key, Status> statuses = new HashMap<>();
    buckets.run(
        keys,
        (bucket, batch) ->
            bucket.request(
                Scripts.SWEEP,
                batch,
                (request, key) ->
                    request.add(Scripts.eightBytes(owners.applyAsLong(key))).add(now)),
        (key, answer, position) ->
            statuses.merge(
                key, STATUSES.get((int) answer.number(position)), (first, again) -> first));
    return statuses;
  }

  private <T> Map<Key, Reply> run(
      Script script, Map<Key, T> steps, BiConsumer<Request, T> arguments) {
    Map<Key, Reply> replies = new HashMap<>();
    buckets.run(
        steps.keySet(),
        (bucket, batch) ->
            bucket.request(
                script,
                batch,
                (request, key) ->
                    arguments.accept(request, Objects.requireNonNull(steps.get(key)))),
        (key, answer, position) ->
            replies.put(
                key,
                answer.isNumber(position)
                    ? new Reply(STATUSES.get((int) answer.number(position)), null)
                    : Reply.refused(answer.bytes(position))));
    return replies;
  }

  private void add(Request request, Change change, int options, long owner) {
    byte[] payload = Objects.requireNonNullElse(change.payload(), NOTHING);
    int condition =
        switch (change.requires()) {
          case ROUTINE -> 0;
          case ABSENT -> 1;
          case HOLDS -> change.payload() == null ? 6 : 2;
          case TOKEN -> 3;
          case LEASE -> 4;
          case LINE -> 5;
        };
    ByteBuffer terms = ByteBuffer.allocate(TERMS_BYTES + payload.length);
    terms
        .put((byte) condition)
        .put((byte) options)
        .putLong(change.now())
        .putLong(change.operand())
        .putLong(owner)
        .put(payload);
    request
        .add(terms.array())
        .add(StoreClock.ttlMillis(change.keptUntil(), change.now(), clock.margin()))
        .add(Objects.requireNonNullElse(change.next(), NOTHING));
  }
}

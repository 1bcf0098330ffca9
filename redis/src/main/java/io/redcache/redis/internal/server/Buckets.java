package io.redcache.redis.internal.server;

import io.redcache.redis.internal.client.Answer;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.Request;
import io.redcache.remote.internal.format.Key;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** One cache's buckets, and the way to run a step on keys that may lie in several. */
final class Buckets {
  /** Enough to spread a cache over a cluster. One server needs only one. */
  private static final int IN_CLUSTER = 64;

  /** Keeps a script short, since the server does nothing else meanwhile. */
  static final int KEYS_PER_SCRIPT = 128;

  /** Keeps what is sent at once well within the timeout. */
  private static final int KEYS_PER_TRIP = 16 * KEYS_PER_SCRIPT;

  /** Takes one key's part of a script's answer. */
  interface Reader {
    void read(Key key, Answer answer, int position);
  }

  private final Client client;
  private final List<Bucket> all;

  Buckets(Client client, String namespace, String cacheName, int database) {
    this.client = client;
    all =
        IntStream.range(0, client.isCluster() ? IN_CLUSTER : 1)
            .mapToObj(number -> new Bucket(namespace, cacheName, number, database))
            .toList();
  }

  List<Bucket> all() {
    return all;
  }

  Bucket of(Key key) {
    if (all.size() == 1) {
      return all.get(0);
    }
    CRC32 checksum = new CRC32();
    checksum.update(key.bytes());
    return all.get((int) (checksum.getValue() % all.size()));
  }

  /** Sends one request for each bucket, in one round trip. */
  List<Answer> callEach(Function<Bucket, Request> step) {
    return client.callAll(all.stream().map(step).toList());
  }

  /** Runs a step on some keys, in one round trip unless they are thousands. */
  void run(Collection<Key> keys, BiFunction<Bucket, List<Key>, Request> step, Reader reader) {
    if (keys.size() == 1) {
      Key key = keys.iterator().next();
      reader.read(key, client.call(step.apply(of(key), List.of(key))), 0);
      return;
    }
    for (List<List<Key>> batches : trips(keys)) {
      List<Answer> answers =
          client.callAll(
              batches.stream().map(batch -> step.apply(of(batch.get(0)), batch)).toList());
      for (int i = 0; i < batches.size(); i++) {
        List<Key> batch = batches.get(i);
        for (int position = 0; position < batch.size(); position++) {
          reader.read(batch.get(position), answers.get(i), position);
        }
      }
    }
  }

  /** Divides keys into round trips, and those into batches that each lie in one bucket. */
  List<List<List<Key>>> trips(Collection<Key> keys) {
    List<List<List<Key>>> trips = new ArrayList<>();
    for (List<Key> trip : split(List.copyOf(keys), KEYS_PER_TRIP)) {
      Collection<List<Key>> byBucket =
          all.size() == 1
              ? List.of(trip)
              : trip.stream().collect(Collectors.groupingBy(this::of)).values();
      trips.add(byBucket.stream().flatMap(some -> split(some, KEYS_PER_SCRIPT).stream()).toList());
    }
    return trips;
  }

  /** The keys that have an entry, a page at a time. A key may come twice. */
  Iterator<List<Key>> pages() {
    return new Pages();
  }

  private static List<List<Key>> split(List<Key> keys, int size) {
    List<List<Key>> parts = new ArrayList<>();
    for (int from = 0; from < keys.size(); from += size) {
      parts.add(keys.subList(from, Math.min(keys.size(), from + size)));
    }
    return parts;
  }

  /** Scans all buckets side by side, so that a small cache takes one round trip. */
  private final class Pages implements Iterator<List<Key>> {
    private static final String START = "0";

    private final Map<Bucket, String> cursors = new LinkedHashMap<>();

    Pages() {
      all.forEach(bucket -> cursors.put(bucket, START));
    }

    @Override
    public boolean hasNext() {
      return !cursors.isEmpty();
    }

    @Override
    public List<Key> next() {
      List<Bucket> unfinished = List.copyOf(cursors.keySet());
      List<Request> scans = new ArrayList<>();
      cursors.forEach(
          (bucket, cursor) ->
              scans.add(
                  Request.of("ZSCAN")
                      .key(bucket.index())
                      .add(cursor)
                      .add("COUNT")
                      .add(KEYS_PER_TRIP / 2 / unfinished.size())));
      List<Answer> answers = client.callAll(scans);
      List<Key> page = new ArrayList<>();
      for (int i = 0; i < answers.size(); i++) {
        cursors.put(unfinished.get(i), answers.get(i).text(0));
        cursors.remove(unfinished.get(i), START);
        Answer keysAndScores = answers.get(i).list(1);
        for (int at = 0; at < keysAndScores.size(); at += 2) {
          page.add(new Key(keysAndScores.bytes(at)));
        }
      }
      return page;
    }
  }
}

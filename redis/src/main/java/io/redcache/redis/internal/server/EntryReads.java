package io.redcache.redis.internal.server;

import io.redcache.redis.internal.client.Answer;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.Request;
import io.redcache.remote.internal.format.Key;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the entries that their index lists.
 *
 * <p>Passing many values through Lua takes most of a server's time, so a batch is two plain
 * commands. The index is read first: an entry that was listed then, or any written since, has
 * counted at some moment of the call. In the other order an old, unlisted entry could pass for its
 * successor.
 */
final class EntryReads {
  private final Client client;
  private final Buckets buckets;

  EntryReads(Client client, Buckets buckets) {
    this.client = client;
    this.buckets = buckets;
  }

  byte @Nullable [] read(Key key) {
    return client.call(buckets.of(key).onIndex(Scripts.READ, List.of(key))).bytesOrNull(0);
  }

  Map<Key, byte[]> readAll(Collection<Key> keys) {
    Map<Key, byte[]> found = new HashMap<>(2 * keys.size());
    for (List<List<Key>> batches : buckets.trips(keys)) {
      Iterator<Answer> answers =
          client
              .callAll(
                  batches.stream()
                      .flatMap(batch -> Stream.of(scores(batch), values(batch)))
                      .toList())
              .iterator();
      for (List<Key> batch : batches) {
        Answer listed = answers.next();
        Answer values = answers.next();
        if (listed.wasResent()) {
          values = client.call(values(batch));
        }
        for (int i = 0; i < batch.size(); i++) {
          if (!listed.isNil(i) && !values.isNil(i)) {
            found.put(batch.get(i), values.bytes(i));
          }
        }
      }
    }
    return found;
  }

  private Request scores(List<Key> batch) {
    Request request = Request.of("ZMSCORE").key(buckets.of(batch.get(0)).index());
    batch.forEach(key -> request.add(key.bytes()));
    return request;
  }

  private Request values(List<Key> batch) {
    Bucket bucket = buckets.of(batch.get(0));
    Request request = Request.of("MGET");
    batch.forEach(key -> request.key(bucket.entry(key)));
    return request;
  }
}

package io.redcache.redis.internal.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.time.Background;
import io.redcache.internal.time.Nanos;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.RedisSettings;
import io.redcache.redis.testing.RedisCluster;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.LeaseRecord;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.LeaseSwap;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** This release reads the fixture, and writes the same bytes under the same names. */
class StoredFormatTest extends ServerFixture {
  private static final Envelope ENVELOPE =
      new Envelope(1, 2, 3, 4, new Lifetime(100, 25, 30, 20, 0, false), 64, new byte[] {'v'});
  private static final LeaseRecord LEASE =
      new LeaseRecord(new Lease(5, Lease.Holder.LOAD, 6, true, 3), 1, 7);
  private static final TagLog.Mark MARK = new TagLog.Mark("t", true, 8);

  @Test
  void theFixtureIsRead() throws IOException {
    fixture().forEach(command -> redis.call(command.toArray()));

    assertThat(cache.read(KEY)).isEqualTo(ENVELOPE.encode());
    assertThat(cache.keys()).toIterable().containsExactly(KEY);
    assertThat(cache.leases(List.of(KEY))).containsValue(LEASE);
    assertThat(cache.tagLog().read(null))
        .isEqualTo(new TagLog.Page(new TagLog.Position(9, 1), List.of(MARK)));
  }

  @Test
  void theFixtureIsWritten() throws IOException {
    List<List<String>> fixture = fixture();
    // The epoch is random, so the log is given its first element.
    redis.call(fixture.get(fixture.size() - 1).subList(0, 3).toArray());

    write(new Change(Change.Requires.ABSENT, 0, null, ENVELOPE.encode(), false, 3, Nanos.FOREVER));
    cache.swapLeases(
        Map.of(KEY, new LeaseSwap(LeaseSwap.Kind.ELECTION, 1, null, LEASE, Nanos.FOREVER)));
    cache.tagLog().append(MARK, null);

    assertThat(redis.keys(prefix + "*")).hasSameSizeAs(fixture);
    for (List<String> command : fixture) {
      String name = command.get(1);
      Object stored =
          switch (command.get(0)) {
            case "SET" -> List.of(redis.call("GET", name));
            case "HSET" -> redis.call("HGETALL", name);
            case "ZADD" -> List.of(redis.call("ZSCORE", name, "k"), "k");
            default -> redis.call("LRANGE", name, 0, -1);
          };
      assertThat(stored).as(name).isEqualTo(command.subList(2, command.size()));
    }
  }

  @Test
  void inAClusterAKeysBucketIsItsCrc32() {
    Properties properties = new Properties();
    properties.setProperty("redcache.redis.uri", RedisCluster.shared().uri());
    properties.setProperty("redcache.redis.timeout", "60s");
    try (Background background = new Background(getClass().getClassLoader());
        Client client = Client.open(new RedisSettings(properties), background)) {
      assertThat(new Buckets(client, "n", "c", 0).of(KEY).entry(KEY))
          .asString(ISO_8859_1)
          .isEqualTo("redcache:1:{n:c:29}:e:k");
    }
  }

  private List<List<String>> fixture() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("version-1.txt")) {
      return new String(in.readAllBytes(), ISO_8859_1)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(
              line ->
                  Stream.of(line.replaceFirst(" ", " " + prefix).split(" "))
                      .map(StoredFormatTest::decode)
                      .toList())
          .toList();
    }
  }

  private static String decode(String word) {
    return word.startsWith("0x")
        ? new String(HexFormat.of().parseHex(word.substring(2)), ISO_8859_1)
        : word;
  }
}

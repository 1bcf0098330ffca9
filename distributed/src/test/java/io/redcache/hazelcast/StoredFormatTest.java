package io.redcache.hazelcast;

import static io.redcache.internal.time.Nanos.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.hazelcast.internal.format.Names;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Tags;
import io.redcache.remote.internal.codec.Codecs;
import io.redcache.remote.internal.codec.KeyPacker;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import java.io.IOException;
import java.io.InputStream;
import java.time.LocalDate;
import java.time.Month;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Nodes of different releases share a cluster during an upgrade, so none of this may change. */
class StoredFormatTest {
  private static final Properties FIXTURE = new Properties();

  @RegisterExtension final Nodes nodes = new Nodes();

  @BeforeAll
  static void readFixture() throws IOException {
    try (InputStream in = StoredFormatTest.class.getResourceAsStream("version-1.properties")) {
      FIXTURE.load(in);
    }
  }

  @Test
  void aCacheServesAVersion1EntryUntilItExpires() {
    Loopback.sharedMember()
        .getMap("redcache:" + nodes.namespace() + ":cache")
        .set(bytes("key"), bytes("envelope"));
    AtomicLong now = new AtomicLong(1_059 * SECOND);
    RedCache<String, String> cache = nodes.onMember(Nodes.strings().setTimeSource(now::get));

    assertThat(cache.iterator().next().getValue()).isEqualTo("page");
    now.set(1_060 * SECOND);
    assertThat(cache.containsKey("home")).isFalse();
  }

  @Test
  void everyFieldOfAVersion1EnvelopeIsReadAndWritten() throws IOException {
    Envelope expected =
        new Envelope(
            0x0102030405060708L,
            0x1112131415161718L,
            1_000 * SECOND + 7,
            1_000 * SECOND,
            new Lifetime(60 * SECOND, 15 * SECOND, 30 * SECOND, 120 * SECOND, 2 * SECOND, true),
            SECOND / 10,
            new byte[] {1, 'p', 'a', 'g', 'e'});

    assertThat(Envelope.decode(bytes("envelope"))).usingRecursiveComparison().isEqualTo(expected);
    assertThat(expected.encode()).isEqualTo(bytes("envelope"));
    assertThat(Envelope.decode(bytes("absence")).payload()).isNull();
  }

  @Test
  void tagsFollowThePayload() throws IOException {
    Envelope expected =
        new Envelope(
            1,
            2,
            3,
            3,
            new Lifetime(9, 5, 0, 0, 0, false, true),
            0,
            new byte[] {1, 'v'},
            new Tags(List.of("a", "\u00E9b"), new TagLog.Position(-2, 7)),
            Envelope.Unknown.NONE);

    assertThat(Envelope.decode(bytes("tagged"))).usingRecursiveComparison().isEqualTo(expected);
    assertThat(expected.encode()).isEqualTo(bytes("tagged"));
  }

  @Test
  void aVersion1LeaseIsReadAndWritten() {
    Lease lease = new Lease(0x2122232425262728L, Lease.Holder.BACKOFF, 1_050 * SECOND, true, 3);
    LeaseRecord expected = new LeaseRecord(lease, 0x0102030405060708L, 42);

    String stored = FIXTURE.getProperty("lease").replace(" ", "");

    assertThat(LeaseRecord.decode(stored)).isEqualTo(expected);
    assertThat(expected.toText()).isEqualTo(stored);
  }

  @Test
  void keysKeepTheirBytes() {
    KeyPacker<Object> keys =
        new Codecs(new Properties(), getClass().getClassLoader()).keys("cache", Object.class);
    Map.of(
            "key",
            "home",
            "emoji",
            "\u00E9\uD83D\uDE00",
            "half-a-pair",
            "\uD83D",
            "integer",
            -2,
            "long",
            1L << 32,
            "uuid",
            new UUID(1, 2),
            "bytes",
            new byte[] {0, -1},
            "mixed-key",
            List.of(Month.MAY, "MAY", LocalDate.of(2020, 1, 2), Map.of("b", 2L, "a", true)),
            "composite-key",
            List.of("a", "a", Set.of("y", "x")))
        .forEach(
            (name, key) -> {
              assertThat(keys.pack(key).bytes()).as(name).isEqualTo(bytes(name));
              assertThat(keys.unpack(new Key(bytes(name)))).as(name).isEqualTo(key);
            });
  }

  @Test
  void namesKeepTheirFormAndUsersTextStaysText() {
    assertThat(Names.entries("shop", "com.shop.Item")).isEqualTo("redcache:shop:com.shop.Item");
    assertThat(Names.leases("a:b", "c*@é d")).isEqualTo("redcache-leases:a%3Ab:c%2A%40%C3%A9+d");
    assertThat(Names.tags("a:b", "c")).isEqualTo("redcache-tags:a%3Ab:c");
    assertThat(List.of(Names.CLOCK, Names.ORDERED_CLOCK))
        .containsExactly("redcache-clock", "redcache-clock-ordered@redcache-clock");
    assertThat(Names.entries("a:b", "c")).isNotEqualTo(Names.entries("a", "b:c"));
  }

  private static byte[] bytes(String name) {
    return HexFormat.of().parseHex(FIXTURE.getProperty(name).replace(" ", ""));
  }
}

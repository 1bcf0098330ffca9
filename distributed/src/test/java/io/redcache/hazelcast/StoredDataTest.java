package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Nodes.configuration;
import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.config.InMemoryFormat;
import com.hazelcast.config.MapConfig;
import com.hazelcast.map.IMap;
import io.redcache.RedCache;
import io.redcache.hazelcast.testing.Heard;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.interceptor.SimpleKey;

/** What the cluster holds: codecs, foreign entries, size limits and backups. */
class StoredDataTest {
  private static final byte[] KEY = {1, 'k'};

  @RegisterExtension final Nodes nodes = new Nodes();

  /** Counts the times that it is deserialized. */
  static final class Foreign implements Serializable {
    private static final long serialVersionUID = 1;
    static final AtomicInteger READS = new AtomicInteger();

    @SuppressWarnings("UnusedVariable")
    private void readObject(ObjectInputStream in) {
      READS.incrementAndGet();
    }
  }

  record Name(String text) {}

  /** Stores what Java serialization cannot. */
  public static final class NameCodec implements Codec {
    @Override
    public byte[] encode(Object object) throws IOException {
      if (((Name) object).text().isEmpty()) {
        throw new IOException("a name is never empty");
      }
      return ((Name) object).text().getBytes(UTF_8);
    }

    @Override
    public Object decode(byte[] bytes, Class<?> type, ClassLoader classLoader) {
      return new Name(new String(bytes, UTF_8));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "object", "bytes", "cut short", "later version", "other type"})
  void anUnreadableEntryIsALoggedCountedMissThatAPutRepairs(String kind) {
    RedCache<String, String> cache = nodes.onClient(strings());
    cache.putAll(Map.of("k", "v", "sound", "v"));
    byte[] envelope = (byte[]) entries().get(KEY);
    switch (kind) {
      case "text" -> entries().set(KEY, "foreign");
      case "object" -> entries().set(KEY, new Foreign());
      case "bytes" -> entries().set(KEY, new byte[0]);
      case "cut short" -> entries().set(KEY, Arrays.copyOf(envelope, envelope.length - 1));
      case "later version" -> entries().set(KEY, new byte[] {'R', 'C', 2});
      default -> nodes.onMember(configuration(String.class, Long.class)).put("k", 1L);
    }

    assertThat(warningsOf(() -> assertThat(cache.get("k")).isNull()))
        .singleElement()
        .asString()
        .contains("'cache'", "unreadable");
    assertThat(cache.statistics().getUnreadableEntries()).isEqualTo(1);
    assertThat(cache.getAll(Set.of("k", "sound"))).containsOnlyKeys("sound");
    assertThat(cache).extracting(Cache.Entry::getKey).containsExactly("sound");
    assertThat(Foreign.READS).hasValue(0);

    cache.put("k", "repaired");
    assertThat(cache.get("k")).isEqualTo("repaired");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoadRepairsAnUnreadableEntryPastAForeignLeaseAndARemovalDeletesOne(boolean text) {
    RedCache<String, String> cache = nodes.onClient(strings());
    entries().set(KEY, new Foreign());
    nodes.map("redcache-leases").set(KEY, text ? "foreign" : new Foreign());

    assertThat(cache.get("k", key -> "loaded")).isEqualTo("loaded");
    assertThat(cache.get("k")).isEqualTo("loaded");

    entries().set(KEY, new Foreign());
    assertThat(cache.remove("k")).isFalse();
    assertThat(entries().size()).isZero();
  }

  @Test
  void foreignKeysAreSkipped() {
    Cache<String, String> cache = nodes.onClient(strings());
    cache.put("k", "v");
    List.of("text", new Foreign(), new byte[] {9}).forEach(key -> entries().set(key, "foreign"));

    assertThat(cache).extracting(Cache.Entry::getKey).containsExactly("k");
  }

  @Test
  void aUsersCodecStoresKeysAndValuesThatAreNotSerializable() {
    Cache<Name, Name> byName =
        nodes.onMember(
            configuration(Name.class, Name.class),
            "redcache.codec.keys",
            NameCodec.class.getName(),
            "redcache.codec.values",
            NameCodec.class.getName());
    Cache<Name, Name> byInstance =
        nodes.onMember(
            configuration(Name.class, Name.class),
            "redcache.codec.keys",
            new NameCodec(),
            "redcache.codec.values",
            new NameCodec());
    byName.put(new Name("k"), new Name("v"));

    assertThatThrownBy(() -> byName.put(new Name("k"), new Name("")))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("'cache'", "a name is never empty");
    assertThat(byInstance.get(new Name("k"))).isEqualTo(new Name("v"));
    assertThat(byInstance.iterator().next().getKey()).isEqualTo(new Name("k"));
  }

  /** It could not be listed, so removeAll would leave it and no other node would hear of it. */
  @Test
  void aKeyThatTheFilterRejectsIsNotStored() {
    Cache<Object, String> cache =
        nodes.onMember(
            Nodes.configuration(Object.class, String.class),
            "redcache.codec.filter",
            "java.base/*;!*");
    Object key = new SimpleKey(1, 2);
    List<Runnable> writes =
        List.of(
            () -> cache.put(key, "v"),
            () -> cache.putAll(Map.of(key, "v")),
            () -> cache.putIfAbsent(key, "v"),
            () -> cache.getAndPut(key, "v"));

    for (Runnable write : writes) {
      assertThatThrownBy(write::run)
          .isInstanceOf(CacheException.class)
          .hasMessageContainingAll("redcache.codec.filter rejects", "SimpleKey");
    }
    assertThat(nodes.map("redcache").size()).isZero();
  }

  @Test
  void springsKeyIsFoundFromAnotherNode() {
    nodes.onMember(configuration(Object.class, String.class)).put(new SimpleKey("a", "a"), "v");
    SimpleKey equal = new SimpleKey("a", String.valueOf(new char[] {'a'}));

    assertThat(nodes.onClient(configuration(Object.class, String.class)).get(equal)).isEqualTo("v");
  }

  @ParameterizedTest
  @ValueSource(ints = {50, 1_000})
  void theSizeLimitHoldsForAllNodesTogetherAndEvictionsAreCounted(int limit) {
    RedCache<String, String> one = nodes.onMember(strings().setMaximumSize(limit));
    RedCache<String, String> other = nodes.onMember(strings().setMaximumSize(limit));

    // Nodes that trim across the turn of a second pick different victims, and may take too many.
    long size = 0;
    for (int tries = 0; tries < 3 && size < limit / 2; tries++) {
      IntStream.range(0, 3 * limit).forEach(n -> (n % 2 == 0 ? one : other).put("k" + n, "v"));
      one.cleanUp();
      other.cleanUp();
      size = one.estimatedSize();
    }

    assertThat(size).isBetween(limit / 2L, (long) limit);
    eventually(
        () ->
            assertThat(one.statistics().getEvictions() + other.statistics().getEvictions())
                .isGreaterThanOrEqualTo(2L * limit));
  }

  @Test
  void theBackupCountReachesBothMapsAndALaterDifferentOneIsAWarning() {
    nodes.onClient(strings(), "redcache.cluster.backups", "2").put("k", "v");

    List<String> warnings =
        warningsOf(
            () ->
                assertThat(nodes.onClient(strings(), "redcache.cluster.backups", "0").get("k"))
                    .isEqualTo("v"));

    assertThat(warnings).isNotEmpty().allMatch(text -> text.contains("new redcache.namespace"));
    assertThat(List.of(entries().getName(), nodes.map("redcache-leases").getName()))
        .extracting(
            name -> Loopback.sharedMember().getConfig().findMapConfig(name).getBackupCount())
        .containsOnly(2);
  }

  @Test
  void aSizeLimitThatComesTooLateForTheMembersIsAWarning() {
    Cache<String, String> unbounded = nodes.onMember(strings());
    IntStream.range(0, 600).forEach(n -> unbounded.put("k" + n, "v"));

    List<String> warnings =
        warningsOf(
            () -> {
              RedCache<String, String> bounded = nodes.onMember(strings().setMaximumSize(300));
              bounded.put("k", "v");
              bounded.cleanUp();
            });

    assertThat(warnings).singleElement().asString().contains("300", "new redcache.namespace");
  }

  @Test
  void membersMayKeepTheMapsAsObjects() {
    for (String prefix : List.of("redcache", "redcache-leases")) {
      Loopback.sharedMember()
          .getConfig()
          .addMapConfig(
              new MapConfig(nodes.mapName(prefix)).setInMemoryFormat(InMemoryFormat.OBJECT));
    }
    RedCache<String, String> cache = nodes.onClient(strings());
    cache.put("k", "v");
    cache.remove("k");
    assertThat(cache.get("k")).isNull();

    assertThat(cache.getAsync("k", key -> CompletableFuture.failedFuture(new IOException())))
        .failsWithin(Duration.ofSeconds(30));
    assertThat(cache.get("k", key -> "loaded")).isEqualTo("loaded");
  }

  @Test
  void aNodeThatCanReadAnEntryHearsOfItsRemovalByOneThatCannot() {
    Cache<String, String> cache = nodes.onMember(strings());
    List<String> heard = Heard.on(cache);
    cache.put("k", "v");

    nodes.onMember(configuration(String.class, Long.class)).remove("k");

    eventually(() -> assertThat(heard).containsExactly("CREATED k v", "REMOVED k v"));
  }

  @Test
  void hazelcastKeepsAnEntryAndItsLeaseJustPastTheirUse() {
    Cache<String, String> cache =
        nodes.onMember(
            strings().setTimeToLive(Duration.ofMillis(1)).setMaxStale(Duration.ofMinutes(10)));
    cache.put("k", "v");
    eventually(() -> assertThat(cache.get("k")).isNull());

    assertThat(entries().getEntryView(KEY).getTtl()).isBetween(540_000L, 604_000L);
    assertThat(nodes.map("redcache-leases").getEntryView(KEY).getTtl())
        .isBetween(500_000L, 604_000L);
  }

  private IMap<Object, Object> entries() {
    return nodes.map("redcache");
  }

  private static List<String> warningsOf(Runnable action) {
    List<String> messages = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger("io.redcache");
    logger.setFilter(
        record -> {
          messages.add(record.getMessage());
          return false;
        });
    try {
      action.run();
    } finally {
      logger.setFilter(null);
    }
    return messages;
  }
}

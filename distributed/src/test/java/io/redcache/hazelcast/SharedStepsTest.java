package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static io.redcache.hazelcast.testing.Waits.onNewThread;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.hazelcast.testing.Heard;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Tap;
import io.redcache.remote.internal.format.Envelope;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.expiry.AccessedExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What must hold between nodes, whether they use entry processors or take the members for stock.
 */
@ParameterizedClass(name = "on stock members: {0}")
@ValueSource(booleans = {false, true})
class SharedStepsTest {
  private static final byte[] KEY = {1, 'k'};

  @RegisterExtension final Nodes nodes = new Nodes();
  private final boolean stock;
  private final AtomicLong now = new AtomicLong();

  SharedStepsTest(boolean stock) {
    this.stock = stock;
  }

  @ParameterizedTest(name = "with a listener: {0}")
  @ValueSource(booleans = {false, true})
  void removeAllTakesTheKeysThatThisNodeCannotRead(boolean listening) {
    node(Nodes.configuration(Long.class, String.class)).put(7L, "v");
    RedCache<String, String> cache = node(strings());
    cache.put("k", "v");
    if (listening) {
      Heard.on(cache);
    }

    cache.removeAll();

    assertThat(entries().size()).isZero();
  }

  @Test
  void otherNodesHearOfEachEntryThatRemoveAllTakesAndOnlyLiveOnesCount() {
    RedCache<String, String> cache =
        node(timed().setTimeToLive(Duration.ofSeconds(10)).setMaxStale(Duration.ofHours(1)));
    cache.put("expired", "v");
    advanceTo(11_000);
    cache.putAll(Map.of("a", "v", "b", "v"));
    List<String> heard = Heard.on(node(timed()));

    cache.removeAll();

    assertThat(cache.statistics().getRemovals()).isEqualTo(2);
    assertThat(entries().size()).isZero();
    eventually(
        () ->
            assertThat(heard)
                .containsExactlyInAnyOrder("REMOVED a v", "REMOVED b v", "EXPIRED expired v"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"clear", "removeAll"})
  void aThreadThatHoldsAKeyCanEmptyTheCache(String how) {
    RedCache<String, String> cache = node(strings());
    cache.putAll(Map.of("k", "v", "other", "v"));

    cache.invoke(
        "k",
        (entry, arguments) -> {
          if (how.equals("clear")) {
            cache.clear();
          } else {
            cache.removeAll();
          }
          return null;
        });

    assertThat(entries().size()).isZero();
  }

  @ParameterizedTest(name = "by a node that has it open: {0}")
  @ValueSource(booleans = {true, false})
  void destroyingACacheBeatsALoadOnAnotherNode(boolean open) {
    RedCache<String, String> loader = node(strings());
    CacheManager destroyer = nodes.manager(Tap.on(Loopback.sharedMember(), stock, request -> {}));
    if (open) {
      destroyer.createCache(Nodes.CACHE, strings());
    }

    String loaded =
        loader.get(
            "k",
            key -> {
              onNewThread(() -> destroyer.destroyCache(Nodes.CACHE)).join();
              return "outdated";
            });

    assertThat(loaded).isEqualTo("outdated");
    assertThat(entries().size()).isZero();
  }

  /** As when a client reconnects, and only then sends the write that it made under its old lock. */
  @ParameterizedTest
  @ValueSource(strings = {"update", "create", "remove"})
  void aWriteThatArrivesAfterItsLockWasLostIsRefused(String change) {
    HazelcastInstance client = Loopback.shared().startClient();
    nodes.closing(client::shutdown);
    Cache<String, String> other = nodes.onMember(strings());
    AtomicBoolean decided = new AtomicBoolean();
    Thread caller = Thread.currentThread();
    Consumer<String> loseTheLock =
        request -> {
          boolean writes = !List.of("tryLock", "get", "delete").contains(request);
          if (writes && caller.equals(Thread.currentThread()) && decided.getAndSet(false)) {
            entries().forceUnlock(KEY);
            onNewThread(() -> other.put("k", "other")).join();
          }
        };
    Cache<String, String> late = nodes.cache(Tap.on(client, stock, loseTheLock), strings());
    if (!change.equals("create")) {
      late.put("k", "old");
    }

    assertThatThrownBy(
            () ->
                late.invoke(
                    "k",
                    (entry, arguments) -> {
                      if (change.equals("remove")) {
                        entry.remove();
                      } else {
                        entry.setValue(entry.getValue() + " and late");
                      }
                      decided.set(true);
                      return null;
                    }))
        .hasMessageContaining("lost the lock");

    assertThat(other.get("k")).isEqualTo("other");
  }

  @Test
  void aFencedWriteLeavesItsEntryWithATimeToLive() {
    HazelcastInstance client = Loopback.shared().startClient();
    nodes.closing(client::shutdown);
    Cache<String, String> cache =
        nodes.cache(
            Tap.on(client, stock, request -> {}), strings().setTimeToLive(Duration.ofHours(1)));
    cache.put("k", "old");

    cache.invoke(
        "k",
        (entry, arguments) -> {
          entry.setValue("new");
          return null;
        });

    assertThat(cache.get("k")).isEqualTo("new");
    eventually(
        () -> assertThat(entries().getEntryView(KEY).getTtl()).isBetween(3_000_000L, 3_700_000L));
  }

  @ParameterizedTest(name = "by the same node: {0}")
  @ValueSource(booleans = {true, false})
  void aReadDuringAWriteThatKeepsTheLifetimeExtendsIt(boolean sameNode) {
    RedCache<String, String> writer = node(idle(4));
    RedCache<String, String> reader = sameNode ? writer : node(idle(4));
    writer.put("k", "old");
    advanceTo(2_500);

    writer.invoke(
        "k",
        (entry, arguments) -> {
          advanceTo(2_650);
          onNewThread(() -> assertThat(reader.get("k")).isEqualTo("old")).join();
          advanceTo(2_800);
          entry.setValue("new");
          return null;
        });
    reader.cleanUp();
    awaitExpiryAt(6_650);

    advanceTo(6_600);
    assertThat(node(idle(4)).containsKey("k")).isTrue();
    advanceTo(6_700);
    assertThat(writer.containsKey("k")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tick", "close"})
  void aSlightTouchIsSeenHereAtOnceAndElsewhereSoon(String sentBy) {
    RedCache<String, String> reader = node(idle(1_000));
    RedCache<String, String> other = node(idle(1_000));
    reader.put("k", "v");
    advanceTo(10_000);
    reader.get("k");

    advanceTo(15_000);
    if (sentBy.equals("tick")) {
      reader.cleanUp();
    } else {
      reader.close();
    }

    awaitExpiryAt(1_010_000);
    advanceTo(1_009_000);
    assertThat(other.containsKey("k")).isTrue();
  }

  @Test
  void aTouchThatWasPutOffDoesNotUndoAnExpiry() {
    RedCache<String, String> reader = node(idle(1_000));
    reader.put("k", "v");
    advanceTo(10_000);
    reader.get("k");

    node(idle(1_000)).expire("k");
    advanceTo(15_000);
    reader.cleanUp();

    assertThat(reader.containsKey("k")).isFalse();
  }

  @Test
  void aTouchKeepsWhatALaterReleaseAddedToTheEnvelope() {
    RedCache<String, String> cache = node(idle(4));
    cache.put("k", "v");
    byte[] written = (byte[]) entries().get(KEY);
    byte[] later = Arrays.copyOf(written, written.length + 1);
    later[3] |= 0x40;
    later[written.length] = 9;
    entries().set(KEY, later);

    advanceTo(3_000);
    cache.get("k");

    awaitExpiryAt(7_000);
    Envelope touched = Envelope.orNull((byte[]) entries().get(KEY));
    assertThat(touched.start()).isEqualTo(now.get());
    assertThat(touched.unknown().flags()).isEqualTo(0x40);
    assertThat(touched.unknown().bytes()).containsExactly(9);
  }

  @Test
  void aBudgetAndANewSizeLimitAreRefusedWithTheRemedy() {
    assertThatThrownBy(() -> node(strings().setMaximumBytes(1 << 20)))
        .hasMessageContainingAll("'cache'", "max-bytes", "max-size");
    assertThatThrownBy(() -> node(strings().setMaximumWeight(9, (key, value) -> 1)))
        .hasMessageContainingAll("'cache'", "setMaximumWeight", "max-size");
    RedCache<String, String> cache = node(strings().setMaximumSize(10));
    assertThatThrownBy(() -> cache.reconfigure(Map.of("max-size", "20")))
        .hasMessageContainingAll("'cache'", "size limit");
  }

  private <K, V> RedCache<K, V> node(RedCacheConfiguration<K, V> configuration) {
    return nodes.cache(Tap.on(Loopback.sharedMember(), stock, request -> {}), configuration);
  }

  private RedCacheConfiguration<String, String> timed() {
    return strings().setTimeSource(now::get);
  }

  private RedCacheConfiguration<String, String> idle(long seconds) {
    return timed()
        .setExpiryPolicyFactory(
            AccessedExpiryPolicy.factoryOf(new javax.cache.expiry.Duration(SECONDS, seconds)));
  }

  /** A tick may have taken the touch, and still be storing it. */
  private void awaitExpiryAt(long millis) {
    eventually(
        () ->
            assertThat(Envelope.orNull((byte[]) entries().get(KEY)).expiresAt())
                .isEqualTo(MILLISECONDS.toNanos(millis)));
  }

  private void advanceTo(long millis) {
    now.set(MILLISECONDS.toNanos(millis));
  }

  private IMap<Object, Object> entries() {
    return nodes.map("redcache");
  }
}

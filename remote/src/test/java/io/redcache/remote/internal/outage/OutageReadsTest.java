package io.redcache.remote.internal.outage;

import static io.redcache.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import io.redcache.testing.Call;
import io.redcache.testing.Gate;
import io.redcache.testing.Operation;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;

class OutageReadsTest extends OutageFixture {
  private final AtomicInteger loads = new AtomicInteger();

  private String load(String key) {
    return "load " + loads.incrementAndGet();
  }

  @Test
  void afterTheFirstFailureNoCallOnAnyCacheTriesTheStore() {
    RedCache<String, String> cache = open();
    Cache<String, String> other = node.manager.createCache("other", configuration());
    beginOutage(cache);
    store.steps.clear();

    cache.put("a", "1");
    other.remove("a");

    assertThat(cache.get("a")).isEqualTo("1");
    assertThat(cache.getAll(Set.of("a", "b"))).containsOnlyKeys("a");
    assertThat(other.get("a")).isNull();
    assertThat(store.steps).isEmpty();
    assertThat(node.probes).hasSize(1);
  }

  @Test
  void callersShareOneLoad() {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    Gate gate = new Gate();

    List<Call<String>> calls =
        Call.startBlocked(
            8,
            () ->
                cache.get(
                    "k",
                    key -> {
                      gate.pass();
                      return load(key);
                    }));
    gate.open();

    assertThat(calls).allSatisfy(call -> assertThat(call.result()).isEqualTo("load 1"));
    assertThat(cache.get("k", this::load)).isEqualTo("load 1");
  }

  @Test
  void aLongLifetimeIsCutToThreeSecondsWithOneEarlyMiss() {
    RedCache<String, String> cache =
        open(
            configuration()
                .setExpiryPolicyFactory(
                    CreatedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_HOUR))
                .setRandomSource(() -> 0));
    beginOutage(cache);
    cache.put("k", "v");
    cache.put("unread", "v");

    store.clock.moveTo(1);
    assertThat(cache.get("k")).isEqualTo("v");
    store.clock.moveTo(2.99);
    assertThat(Call.elsewhere(() -> cache.get("k"))).isNull();
    assertThat(Call.elsewhere(() -> cache.get("k"))).isEqualTo("v");
    store.clock.moveTo(3);
    assertThat(cache.containsKey("unread")).isFalse();
  }

  @Test
  void anEternalEntryLivesThreeSeconds() {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    cache.put("k", "v");
    store.clock.moveTo(2);
    assertThat(cache.get("k")).isEqualTo("v");
    store.clock.moveTo(3);
    assertThat(cache.get("k")).isNull();
  }

  @Test
  void readsDoNotProlongAnIdleTimeout() {
    RedCache<String, String> cache =
        open(
            configuration()
                .setExpiryPolicyFactory(
                    AccessedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_HOUR)));
    beginOutage(cache);
    cache.put("k", "v");
    store.clock.moveTo(2);
    assertThat(cache.get("k")).isEqualTo("v");
    store.clock.moveTo(3);
    assertThat(cache.get("k")).isNull();
  }

  @Test
  void nothingIsServedAfterFiveSecondsWhateverTheStaleBounds() {
    RedCache<String, String> cache =
        open(
            configuration()
                .setExpiryPolicyFactory(
                    CreatedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_HOUR))
                .setStaleOnError(Duration.ofDays(1)));
    Function<String, String> failing =
        key -> {
          throw new IllegalStateException("the backend is down too");
        };
    beginOutage(cache);
    cache.put("k", "v");

    store.clock.moveTo(4);
    assertThat(cache.get("k", failing)).isEqualTo("v");
    store.clock.moveTo(5);
    assertThatThrownBy(() -> cache.get("k", failing)).isInstanceOf(CacheLoaderException.class);
  }

  @Test
  void theStandInIsBounded() {
    RedCache<String, String> cache = open();
    beginOutage(cache);

    IntStream.range(0, StandIn.MOST_ENTRIES + 500).forEach(i -> cache.put("k" + i, "v"));

    assertThat(Operation.contents(cache).size()).isBetween(1, StandIn.MOST_ENTRIES);
  }

  @Test
  void theStandInKeepsToASmallerSizeLimit() {
    RedCache<String, String> cache = open(configuration().setMaximumSize(10));
    beginOutage(cache);

    IntStream.range(0, 100).forEach(i -> cache.put("k" + i, "v"));

    eventually(() -> assertThat(Operation.contents(cache).size()).isBetween(1, 10));
  }

  @Test
  void anIteratorThatLosesItsStoreEnds() {
    RedCache<String, String> cache = open();
    IntStream.range(0, 1_000).forEach(i -> shared.put("k" + i, "v"));
    Iterator<Cache.Entry<String, String>> entries = cache.iterator();
    assertThat(entries.next()).isNotNull();

    store.goDown();

    assertThat(entries).toIterable().hasSizeLessThan(999);
  }

  @Test
  void aCallerWaitingForAnotherNodeIsReleased() {
    RedCache<String, String> cache = open();
    Gate gate = new Gate();
    Call<String> leader =
        Call.start(
            () ->
                shared.get(
                    "k",
                    key -> {
                      gate.pass();
                      return "theirs";
                    }));
    gate.awaitArrival();
    Call<String> waiter = Call.start(() -> cache.get("k", this::load)).awaitBlocked();

    beginOutage(cache);

    assertThat(waiter.result()).isEqualTo("load 1");
    gate.open();
    assertThat(leader.result()).isEqualTo("theirs");
  }

  @Test
  void aLoadThatBeganBeforeTheOutageAnswersItsCallerAndLosesToARemoval() {
    RedCache<String, String> cache = open();

    String value =
        cache.get(
            "k",
            key -> {
              Call.run(
                      () -> {
                        beginOutage(cache);
                        cache.remove("k");
                        endOutage();
                      })
                  .result();
              return "from before the removal";
            });

    assertThat(value).isEqualTo("from before the removal");
    assertThat(shared.containsKey("k")).isFalse();
  }

  @Test
  void aLoadThatMeetsTheOutageAsItEndsAnswersItsCaller() {
    RedCache<String, String> cache = open();

    assertThat(
            cache.get(
                "k",
                key -> {
                  store.goDown();
                  return "v";
                }))
        .isEqualTo("v");
    assertThat(node.outages.isOn()).isTrue();
  }

  @Test
  void aLoadThatOutlastsTheOutageDoesNotReachTheStore() {
    RedCache<String, String> cache = open();
    beginOutage(cache);

    String value =
        cache.get(
            "k",
            key -> {
              Call.run(
                      () -> {
                        shared.remove("k");
                        endOutage();
                      })
                  .result();
              return "from before a removal that went unheard";
            });

    assertThat(value).isNotNull();
    assertThat(shared.containsKey("k")).isFalse();
  }

  @Test
  void loadingAKeyDoesNotCostTheStoreItsEntry() {
    RedCache<String, String> cache = open();
    shared.put("k", "shared");
    beginOutage(cache);
    assertThat(cache.get("k", this::load)).isEqualTo("load 1");

    endOutage();

    assertThat(cache.get("k")).isEqualTo("shared");
  }

  @Test
  void aSecondOutageStartsWithNothingFromTheFirst() {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    cache.put("k", "v");
    endOutage();

    beginOutage(cache);

    assertThat(cache.get("k")).isNull();
  }
}

package io.redcache.remote.internal.outage;

import static io.redcache.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.OutageMode;
import io.redcache.Protection;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.internal.store.Store;
import io.redcache.remote.internal.server.StoreUnreachableException;
import io.redcache.testing.Operation;
import java.lang.reflect.Method;
import java.util.Map;
import javax.cache.Cache;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import org.junit.jupiter.api.Test;

class OutagesTest extends OutageFixture {
  @Test
  void theStartAndTheEndAreEachLoggedAndCountedOnce() {
    RedCache<String, String> cache = open();
    node.manager.createCache("other", configuration());
    beginOutage(cache);
    node.probe();
    node.probe();
    assertThat(cache.statistics().getRecoveries()).isZero();

    endOutage();

    assertThat(logs.messages())
        .satisfiesExactly(
            start -> assertThat(start).contains("Cannot reach the test's store"),
            end -> assertThat(end).contains("is over"));
    assertThat(cache.statistics().getOutages()).isOne();
    assertThat(cache.statistics().getRecoveries()).isOne();
    assertThat(node.probes).isEmpty();
    eventually(() -> assertThat(store.attachments).hasValue(2));
  }

  @Test
  void fullProtectionCarriesOnAndTheDefaultFails() {
    Cache<String, String> full =
        node.manager.createCache(
            "full", new RedCacheConfiguration<String, String>().setProtection(Protection.FULL));
    Cache<String, String> standard =
        node.manager.createCache("standard", new RedCacheConfiguration<>());
    store.goDown();

    assertThat(full.get("k")).isNull();
    assertThatThrownBy(() -> standard.get("k")).isInstanceOf(StoreUnreachableException.class);
  }

  @Test
  void aRefusalIsNoOutage() {
    RedCache<String, String> cache = open();
    store.refuseLogins();

    assertThatThrownBy(() -> cache.get("k")).hasMessageContaining("wrong password");
    assertThatThrownBy(() -> node.manager.createCache("other", configuration()))
        .hasMessageContaining("wrong password");
    assertThat(node.outages.isOn()).isFalse();
  }

  @Test
  void aRefusalDuringAnOutageIsLoggedOnceAndTheCacheCarriesOn() {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    store.refuseLogins();

    node.probe();
    node.probe();

    assertThat(logs.messages())
        .filteredOn(message -> message.contains("cannot be used"))
        .hasSize(1);
    assertThat(cache.get("k")).isNull();
    endOutage();
  }

  @Test
  void aCacheOpensWhileTheStoreIsDownAndAttachesWithItsListeners() {
    shared.putAll(Map.of("k", "old", "other", "kept"));
    store.goDown();
    RedCache<String, String> cache = open();
    CacheEntryCreatedListener<String, String> listener = events -> {};
    cache.registerCacheEntryListener(
        new MutableCacheEntryListenerConfiguration<>(() -> listener, null, false, true));
    cache.remove("k");

    endOutage();

    assertThat(Operation.contents(cache)).containsOnlyKeys("other");
    assertThat(store.watched).isTrue();
    assertThat(cache.statistics().getOutages()).isOne();
  }

  @Test
  void aCacheThatFailsInOutagesOpensDuringOneAndThrowsUntilItEnds() {
    shared.put("k", "v");
    beginOutage(node.manager.createCache("other", configuration()));

    RedCache<String, String> cache = open(configuration().setOnOutage(OutageMode.FAIL));

    assertThatThrownBy(() -> cache.get("k")).hasMessageContainingAll("Cache 'c'", "on-outage=load");
    endOutage();
    assertThat(cache.get("k")).isEqualTo("v");
  }

  @Test
  void aStoreThatKeepsFailingIsLeftAloneForLonger() {
    RedCache<String, String> cache = open();
    for (int i = 0; i < 6; i++) {
      beginOutage(cache);
      endOutage();
    }
    store.clock.advance(10);
    beginOutage(cache);

    assertThat(node.pauses)
        .map(nanos -> nanos / 1e9)
        .containsExactly(0.5, 1.0, 2.0, 4.0, 8.0, 8.0, 0.5);
  }

  @Test
  void closingEndsTheProbesAndWarnsOfRemovalsThatWereNotMade() {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    cache.remove("k");

    node.manager.close();
    store.steps.clear();
    node.probe();

    assertThat(store.steps).isEmpty();
    assertThat(node.probes).isEmpty();
    assertThat(logs.messages()).last().asString().contains("Cache 'c': closed during an outage");
    eventually(() -> assertThat(store.attachments).hasValue(0));
  }

  @Test
  void aCacheThatClosesWhileItAttachesLeavesNothingOpen() {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    cache.remove("k");
    store.afterNext("writeAll", cache::close);

    endOutage();

    eventually(() -> assertThat(store.attachments).hasValue(0));
  }

  @Test
  void hibernatesTimestampsReadAsJustUpdatedAndCannotBeWritten() {
    Cache<Object, Object> timestamps =
        node.manager.createCache("default-update-timestamps-region", new RedCacheConfiguration<>());
    timestamps.put("orders", 7L);
    store.goDown();

    assertThat(timestamps.get("orders")).isEqualTo(Long.MAX_VALUE);
    assertThat(timestamps.get("never written")).isEqualTo(Long.MAX_VALUE);
    assertThatThrownBy(() -> timestamps.put("orders", 8L))
        .isInstanceOf(StoreUnreachableException.class);

    endOutage();
    assertThat(timestamps.get("orders")).isEqualTo(7L);
  }

  @Test
  void fullProtectionCarriesOnOnlyWhileTheModeIsNotOff() {
    RedCache<String, String> cache =
        open(
            new RedCacheConfiguration<String, String>()
                .setProtection(Protection.FULL)
                .setRefreshMode(RefreshMode.OFF));
    store.goDown();
    assertThatThrownBy(() -> cache.get("k")).isInstanceOf(StoreUnreachableException.class);

    cache.reconfigure(Map.of("mode", "red"));
    assertThat(cache.containsKey("k")).isFalse();

    cache.reconfigure(Map.of("mode", "off"));
    assertThatThrownBy(() -> cache.get("k")).isInstanceOf(StoreUnreachableException.class);
  }

  @Test
  void everyStepOfAStoreIsForwarded() {
    assertThat(ForwardingStore.class.getMethods())
        .filteredOn(method -> method.getDeclaringClass() == Store.class)
        .extracting(Method::getName)
        .as("only the lifecycle and what no shared store does are left to subclasses or defaults")
        .containsExactlyInAnyOrder(
            "atomic", "start", "watch", "close", "modeChanged", "resize", "alarm");
  }
}

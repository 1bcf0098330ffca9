package io.redcache.remote.internal.outage;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.OutageMode;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.testing.Logs;
import javax.cache.Cache;
import org.junit.jupiter.api.AfterEach;

/** One cache on a node that loses its store, and on another that does not. */
abstract class OutageFixture {
  final Logs logs = new Logs();
  final SwitchedStore store = new SwitchedStore();
  final SwitchedStore.Node node = store.node();
  final RedCache<String, String> shared =
      RedCache.of(
          store
              .unaffectedNode()
              .manager
              .createCache("c", configuration().setOnOutage(OutageMode.FAIL)));

  @AfterEach
  void close() {
    store.close();
    logs.close();
  }

  static RedCacheConfiguration<String, String> configuration() {
    return new RedCacheConfiguration<String, String>()
        .setTypes(String.class, String.class)
        .setStatisticsEnabled(true)
        .setOnOutage(OutageMode.LOAD);
  }

  RedCache<String, String> open() {
    return open(configuration());
  }

  RedCache<String, String> open(RedCacheConfiguration<String, String> configuration) {
    return RedCache.of(node.manager.createCache("c", configuration));
  }

  /** Cuts the store off, and has the node notice. */
  void beginOutage(Cache<String, String> cache) {
    store.goDown();
    assertThat(cache.containsKey("any")).isFalse();
    assertThat(node.outages.isOn()).isTrue();
  }

  void endOutage() {
    store.comeBack();
    node.probe();
    assertThat(node.outages.isOn()).isFalse();
  }
}

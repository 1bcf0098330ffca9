package io.redcache.spring;

import static io.redcache.spring.Backend.answering;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.spring.Products.Sku;
import io.redcache.spring.Products.Style;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;
import org.springframework.context.ConfigurableApplicationContext;

/** Methods whose result comes later, on a store whose every call is a round trip. */
@NeedsRedis
class SharedStoreTest {
  private static RedisProcess server;
  private static ConfigurableApplicationContext context;

  private final Products products = context.getBean(Products.class);
  private final Sku id = Sku.in("remote");

  @BeforeAll
  static void start() {
    server = RedisProcess.start();
    context =
        Applications.starterWith(SharedApplication.Beans.class, Products.class)
            .run(
                "--redcache.redis.uri=" + server.uri(),
                "--redcache.redis.timeout=1m",
                "--redcache.defaults.protection=full",
                "--redcache.defaults.cold-key-wait=10m",
                "--redcache.defaults.lease-timeout=10m",
                "--redcache.caches.remote.on-outage=fail");
  }

  @AfterAll
  static void stop() {
    context.close();
    server.close();
  }

  @Test
  void callsNeverBlockTheirThreadAndKeepTheirOrder() {
    List<CompletableFuture<String>> calls;
    server.call("CLIENT", "PAUSE", 600_000, "WRITE"); // Every script waits.
    try {
      calls =
          List.of(
              products.putFuture(id, answering("first")),
              products.evictMono(id, answering("evicted")).toFuture(),
              products.putMono(id, answering("second")).toFuture(),
              products.evictTenantMono(id, answering("evicted")).toFuture(),
              products.putFuture(id, answering("last")),
              products.future(id, answering("loaded")),
              products.syncMono(id, answering("loaded")).toFuture());
      assertThat(calls).noneMatch(Future::isDone);
    } finally {
      server.call("CLIENT", "UNPAUSE");
    }

    assertThat(calls)
        .map(Backend::join)
        .containsExactly("first", "evicted", "second", "evicted", "last", "last", "last");
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_ALL, names = ".*(FUTURE|MONO|FLUX)")
  void aReadNeverBlocksItsThreadEvenIfItOpensTheCache(Style style) {
    List<CompletableFuture<String>> reads;
    server.call("CLIENT", "PAUSE", 600_000, "WRITE");
    try {
      reads =
          Stream.of(id, Sku.in(style.name()))
              .map(key -> style.start(products, key, answering("value")))
              .toList();
      assertThat(reads).noneMatch(Future::isDone);
    } finally {
      server.call("CLIENT", "UNPAUSE");
    }

    assertThat(reads).map(Backend::join).containsOnly("value");
  }

  @ParameterizedTest
  @EnumSource
  void aColdKeyIsLoadedOnceAndEvictedByItsTag(Style style) {
    Backend backend = new Backend();
    var callers = Stream.generate(() -> style.start(products, id, backend)).limit(3).toList();
    backend.awaitCalls(1);

    backend.answer("value");

    assertThat(callers).map(Backend::join).containsOnly("value");
    assertThat(backend.calls()).isOne();
    products.evictTenantMono(id, answering("done")).block();
    assertThat(style.read(products, id, answering("new"))).isEqualTo("new");
  }
}

package io.redcache.spring;

import static io.redcache.spring.Backend.answering;
import static io.redcache.spring.Backend.join;
import static io.redcache.spring.Products.KEY;
import static io.redcache.spring.SharedApplication.BY_VALUE;
import static io.redcache.spring.SharedApplication.bean;
import static io.redcache.spring.SharedApplication.errors;
import static io.redcache.spring.SharedApplication.isCached;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.spring.Products.Sku;
import io.redcache.spring.Products.Style;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.EternalExpiryPolicy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Mono;

/** The error handler hears of the cache's failures, and of no other. */
class ErrorHandlerTest {
  private final Methods methods = bean(Methods.class);
  private final AtomicInteger calls = new AtomicInteger();

  @CacheConfig(cacheNames = BY_VALUE)
  static class Methods {
    @Cacheable(key = KEY)
    public Object plain(Sku id, Supplier<Object> query) {
      return query.get();
    }

    @Cacheable(key = KEY, sync = true)
    public Object sync(Sku id, Supplier<Object> query) {
      return query.get();
    }

    @Cacheable(key = KEY)
    public Mono<Object> mono(Sku id, Supplier<Object> query) {
      return Mono.fromSupplier(query);
    }

    @Cacheable(key = KEY, sync = true)
    public CompletableFuture<Object> syncFuture(Sku id, Supplier<Object> query) {
      return completedFuture(query.get());
    }
  }

  @BeforeEach
  void forget() {
    errors.clear();
  }

  @Test
  void aResultThatCannotBeSerializedIsComputedOnceAndReturned() {
    Object result = new Object();
    Supplier<Object> query =
        () -> {
          calls.incrementAndGet();
          return result;
        };
    Sku plain = Sku.in(BY_VALUE);

    assertThat(methods.plain(plain, query)).isSameAs(result);
    assertThat(methods.mono(plain, query).block(Duration.ofMinutes(1))).isSameAs(result);
    assertThat(methods.sync(Sku.in(BY_VALUE), query)).isSameAs(result);
    assertThat(methods.syncFuture(Sku.in(BY_VALUE), query).join()).isSameAs(result);

    assertThat(calls).hasValue(4);
    assertThat(errors).hasSize(4).containsOnly("put by-value");
  }

  @ParameterizedTest
  @EnumSource(names = {"SYNC", "SYNC_FUTURE", "SYNC_MONO"})
  void aLoadThatTimesOutFailsItsCallersAndIsNoCacheError(Style style) {
    Backend backend = new Backend();
    Sku id = Sku.in("impatient");
    var cache = (RedCache<?, ?>) SharedApplication.cache(id.cache()).getNativeCache();
    long earlierTimeouts = cache.statistics().getHardTimeouts();

    var callers =
        Stream.generate(() -> style.start(bean(Products.class), id, backend)).limit(50).toList();

    for (var caller : callers) {
      assertThatThrownBy(() -> join(caller)).hasRootCauseInstanceOf(TimeoutException.class);
    }
    // That is one call, unless the machine stalled and some callers came after the timeout.
    Backend.await(
        "one call for each timeout",
        () -> backend.calls() <= cache.statistics().getHardTimeouts() - earlierTimeouts);
    assertThat(errors).isEmpty();
    backend.answer("late");
  }

  @Test
  void aCacheThatWasDestroyedIsReplaced() {
    var manager = bean(javax.cache.CacheManager.class);
    Products products = bean(Products.class);
    Sku id = Sku.in("prices");
    products.plain(id, answering("old"));

    manager.destroyCache("prices");
    var created = manager.createCache("prices", new MutableConfiguration<>());
    assertThat(products.plain(id, answering("new"))).isEqualTo("new");
    assertThat(created.containsKey(id.key())).isTrue();

    manager.destroyCache("prices");
    assertThat(Style.SYNC_MONO.read(products, id, answering("newer"))).isEqualTo("newer");
    assertThat(isCached(id)).isTrue();
    assertThat(errors).isEmpty();
  }

  @Test
  void aCacheThatIsFirstNamedDuringAnOutageGoesToTheHandler() {
    AtomicBoolean down = new AtomicBoolean();
    var template =
        new RedCacheConfiguration<>()
            .setExpiryPolicyFactory(
                () -> {
                  if (down.get()) {
                    throw new CacheException("the store is down");
                  }
                  return new EternalExpiryPolicy();
                });
    try (var context =
        Applications.starterWith(SharedApplication.Beans.class, Products.class)
            .initializers(beans -> beans.getBeanFactory().registerSingleton("template", template))
            .run()) {
      Products products = context.getBean(Products.class);
      down.set(true);
      for (Style style : Style.values()) {
        errors.clear();
        assertThat(style.read(products, Sku.in(style.name()), answering("value")))
            .isEqualTo("value");
        assertThat(errors).contains("get " + style);
      }

      down.set(false);
      Sku id = Sku.in(Style.PLAIN.name());
      products.plain(id, answering("cached"));
      assertThat(products.plain(id, answering("new"))).isEqualTo("cached");
    }
  }
}

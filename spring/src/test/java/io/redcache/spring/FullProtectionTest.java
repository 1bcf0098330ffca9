package io.redcache.spring;

import static io.redcache.spring.Backend.answering;
import static io.redcache.spring.Backend.failing;
import static io.redcache.spring.Backend.join;
import static io.redcache.spring.Products.KEY;
import static io.redcache.spring.Products.onThread;
import static io.redcache.spring.SharedApplication.FULL;
import static io.redcache.spring.SharedApplication.STANDARD;
import static io.redcache.spring.SharedApplication.bean;
import static io.redcache.spring.SharedApplication.errors;
import static io.redcache.spring.SharedApplication.isCached;
import static io.redcache.spring.TestClock.nanos;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.spring.Products.Sku;
import io.redcache.spring.Products.Style;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Under full protection, every style of method is as safe as {@code sync = true}. */
class FullProtectionTest {
  private final Products products = bean(Products.class);
  private final Methods methods = bean(Methods.class);
  private final Backend backend = new Backend();
  private final RuntimeException down = new IllegalStateException("backend down");
  private final Sku id = Sku.in(FULL);

  static class Methods {
    @CacheResult(cacheName = FULL)
    public String cacheResult(@CacheKey String key, Backend backend) {
      return backend.query();
    }

    @Cacheable(cacheNames = FULL, key = KEY)
    public String around(Sku id, Supplier<String> inner) {
      return inner.get();
    }

    @Cacheable(cacheNames = FULL, key = KEY, sync = true)
    public String syncAround(Sku id, Supplier<String> inner) {
      return inner.get();
    }

    @Cacheable(cacheNames = FULL, key = KEY)
    public String interrupted(Sku id, Backend backend) throws InterruptedException {
      throw new InterruptedException(backend.query());
    }

    @Cacheable(cacheNames = FULL, key = KEY, sync = true)
    public String syncInterrupted(Sku id, Backend backend) throws InterruptedException {
      throw new InterruptedException(backend.query());
    }

    @Cacheable(cacheNames = "forgiving", key = KEY)
    public Flux<String> elements(Sku id, Flux<String> source) {
      return source;
    }
  }

  @ParameterizedTest
  @EnumSource
  void aColdKeyIsLoadedOnce(Style style) {
    var callers = crowd(style, id);

    backend.answer("new");

    assertThat(callers).map(Backend::join).containsOnly("new");
    assertThat(backend.calls()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void allCallersGetTheMethodsOwnException(Style style) {
    errors.clear();
    var callers = crowd(style, id);

    backend.fail(down);

    callers.forEach(caller -> assertThatThrownBy(() -> join(caller)).isSameAs(down));
    assertThat(backend.calls()).isOne();
    assertThat(errors).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anInterruptedCallerFailsAlone(boolean sync) {
    var interrupted =
        onThread(
            () -> {
              try {
                return sync
                    ? methods.syncInterrupted(id, backend)
                    : methods.interrupted(id, backend);
              } catch (InterruptedException e) {
                return "flag " + Thread.interrupted();
              }
            });
    Backend second = new Backend();
    var waiter = (sync ? Style.SYNC : Style.PLAIN).start(products, id, second);

    backend.answer("unused");

    assertThat(join(interrupted)).isEqualTo("flag false");
    second.answer("new"); // Any sooner, and the first caller could fall back on it.
    assertThat(join(waiter)).isEqualTo("new");
  }

  @Test
  void jsr107sAnnotationSharesItsFailureToo() {
    var first = onThread(() -> methods.cacheResult(id.key(), backend));
    var second = onThread(() -> methods.cacheResult(id.key(), backend));

    backend.fail(down);

    assertThatThrownBy(() -> join(first)).isSameAs(down);
    assertThatThrownBy(() -> join(second)).isSameAs(down);
    assertThat(backend.calls()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void aFailureGivesEveryoneTheOldValueWithinStaleOnError(Style style) {
    Sku forgiving = Sku.in("forgiving");
    style.read(products, forgiving, answering("old"));
    nanos.addAndGet(SECONDS.toNanos(200));
    var callers = crowd(style, forgiving);

    backend.fail(down);

    assertThat(callers).map(Backend::join).containsOnly("old");
    assertThat(backend.calls()).isOne();
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_NONE, names = "SYNC.*")
  void withStandardProtectionTheRefresherGetsTheExceptionAndLeavesNobodyWaiting(Style style) {
    Sku standard = Sku.in(STANDARD);
    Sku cold = standard.sibling();
    style.read(products, standard, answering("old"));
    nanos.addAndGet(SECONDS.toNanos(90));
    assertThatThrownBy(() -> style.read(products, standard, failing(down))).isSameAs(down);

    var first = style.start(products, cold, backend);
    var second = style.start(products, cold, backend);
    backend.fail(down);

    assertThatThrownBy(() -> join(first)).isSameAs(down);
    assertThatThrownBy(() -> join(second)).isSameAs(down);
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_NONE, names = "SYNC.*")
  void nobodyQueuesBehindARejectedResult(Style style) {
    var first = style.start(products, id, backend);
    Backend slow = new Backend();
    var others = Stream.generate(() -> style.start(products, id, slow)).limit(3).toList();

    backend.answer("rejected");

    assertThat(join(first)).isEqualTo("rejected");
    slow.awaitCalls(3);
    slow.answer("rejected too");
    assertThat(others).map(Backend::join).containsOnly("rejected too");
    assertThat(isCached(id)).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void aResultThatAnEvictionOvertookIsNotCached(Style style) {
    for (Consumer<Sku> eviction :
        List.<Consumer<Sku>>of(products::evict, products::evictAll, products::evictTenant)) {
      Sku overtaken = id.sibling();
      Backend slow = new Backend();
      var caller = style.start(products, overtaken, slow);

      eviction.accept(overtaken);
      slow.answer("outdated");

      assertThat(join(caller)).isEqualTo("outdated");
      assertThat(isCached(overtaken)).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_NONE, names = "SYNC.*")
  void oneCallFillsSeveralCaches(Style style) {
    Sku both = Sku.in("near,far");
    var callers = crowd(style, both);

    backend.answer("new");

    assertThat(callers).map(Backend::join).containsOnly("new");
    assertThat(backend.calls()).isOne();
    assertThat(isCached(new Sku("near", "", both.key()))).isTrue();
    assertThat(isCached(new Sku("far", "", both.key()))).isTrue();
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_NONE, names = "SYNC.*")
  void aHitInALaterCacheLeavesNoLeaseOnAnEarlierOne(Style style) {
    style.read(products, new Sku("far", "tenant", id.key()), answering("far"));

    assertThat(style.read(products, new Sku("near,far", "tenant", id.key()), backend))
        .isEqualTo("far");

    assertThat(join(style.start(products, new Sku("near", "tenant", id.key()), answering("near"))))
        .isEqualTo("near");
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_ALL, names = ".*(FUTURE|MONO|FLUX)")
  void aCancelledCallerLeavesItsLoadToTheOthers(Style style) {
    var callers = crowd(style, id);

    callers.get(0).cancel(true);
    callers.get(1).cancel(true);
    backend.answer("new");

    assertThat(join(callers.get(2))).isEqualTo("new");
    assertThat(backend.calls()).isOne();
  }

  @Test
  void withStandardProtectionACancelledMonoStopsItsQueryAndReleasesItsMiss() {
    Sku standard = Sku.in(STANDARD);

    Style.MONO.start(products, standard, backend).cancel(true);
    backend.answer("cancelled");

    assertThat(Style.MONO.read(products, standard, answering("new"))).isEqualTo("new");
  }

  @Test
  void aMonoHoldsNoLeaseUntilItIsSubscribedTo() {
    Mono<String> later = products.mono(id, backend);

    assertThat(Style.MONO.read(products, id, answering("new"))).isEqualTo("new");
    assertThat(later.block()).isEqualTo("new");
    assertThat(backend.calls()).isZero();
  }

  @Test
  void aFluxStreamsAndNeverMixesOldElementsWithNew() {
    assertThat(methods.elements(id, Flux.just("a", "b")).blockFirst()).isEqualTo("a");
    assertThat(methods.elements(id, Flux.empty()).collectList().block()).containsExactly("a", "b");
    nanos.addAndGet(SECONDS.toNanos(200));

    Flux<String> broken = methods.elements(id, Flux.just("c").concatWith(Mono.error(down)));

    assertThat(broken.onErrorReturn(down::equals, "failed").collectList().block())
        .containsExactly("c", "failed");
  }

  @ParameterizedTest
  @EnumSource
  void aMethodDoesNotWaitForItsOwnCaller(Style inner) {
    Sku sync = id.sibling();
    Backend quick = answering("new");

    var callers =
        List.of(
            onThread(() -> methods.around(id, () -> inner.read(products, id, quick))),
            onThread(() -> methods.syncAround(sync, () -> inner.read(products, sync, quick))));

    assertThat(callers).map(Backend::join).containsOnly("new");
    assertThat(List.of(id, sync)).allMatch(SharedApplication::isCached);
  }

  private List<CompletableFuture<String>> crowd(Style style, Sku key) {
    return Stream.generate(() -> style.start(products, key, backend)).limit(4).toList();
  }
}

package io.redcache.spring;

import static io.redcache.spring.Backend.answering;
import static io.redcache.spring.Backend.failing;
import static io.redcache.spring.Backend.join;
import static io.redcache.spring.Products.KEY;
import static io.redcache.spring.SharedApplication.FULL;
import static io.redcache.spring.SharedApplication.bean;
import static io.redcache.spring.SharedApplication.isCached;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.EntrySettings;
import io.redcache.RedCacheConfiguration;
import io.redcache.spring.Products.Sku;
import io.redcache.spring.Products.Style;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import kotlin.Metadata;
import kotlin.coroutines.Continuation;
import org.aopalliance.intercept.MethodInterceptor;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.aop.aspectj.annotation.AspectJProxyFactory;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.concurrent.ConcurrentMapCache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.support.NullValue;
import org.springframework.context.annotation.Bean;
import reactor.core.publisher.Mono;

/** The starter's interceptor does with Spring's annotations what Spring's does. */
class InterceptorTest {
  private final Methods methods = bean(Methods.class);
  private final Products products = bean(Products.class);
  private final Sku id = Sku.in(FULL);

  @CacheConfig(cacheNames = FULL)
  static class Methods {
    @Cacheable(key = KEY, condition = "false")
    public String never(Sku id, String value) {
      return value;
    }

    @Cacheable(key = KEY, condition = "false", sync = true)
    public Mono<String> neverSync(Sku id, String value) {
      return Mono.just(value);
    }

    @Caching(
        cacheable = @Cacheable(key = KEY),
        put = @CachePut(key = "#result", condition = "#p2 and #result != null"))
    public String readAndPut(Sku id, String value, boolean put) {
      return value;
    }

    @Cacheable(key = KEY)
    @CacheEvict(key = "#p1.key()")
    public String readAndEvict(Sku id, Sku other) {
      return "value";
    }

    @CachePut(key = KEY)
    public Future<String> putLater(Sku id, Backend backend) {
      return backend.future();
    }

    @Cacheable(key = KEY)
    public CompletableFuture<String> throwing(Sku id, Exception failure) throws Exception {
      throw failure;
    }

    @Cacheable(key = KEY, sync = true, unless = "true")
    public String syncUnless(Sku id) {
      return "value";
    }

    @Cacheable(cacheResolver = "map", key = KEY)
    public String elsewhere(Sku id, String value) {
      return value;
    }

    @Bean
    static CacheResolver map() {
      List<Cache> caches = List.of(new ConcurrentMapCache("map"));
      return call -> caches;
    }
  }

  /** What the Kotlin compiler makes of a {@code suspend} function. */
  @Metadata
  static class Suspending {
    @Cacheable(cacheNames = FULL, key = KEY)
    public Object find(Sku id, Continuation<? super String> continuation) {
      throw new AssertionError("Spring would run the coroutine as a Mono");
    }
  }

  @Aspect
  static class Suffix {
    @Around("execution(* mono(..))")
    public Object append(ProceedingJoinPoint call) throws Throwable {
      return ((Mono<?>) call.proceed()).map(value -> value + " advised");
    }
  }

  @Test
  void aFalseConditionSkipsTheCache() {
    products.put(id, answering("cached"));

    assertThat(methods.never(id, "new")).isEqualTo("new");
    assertThat(methods.neverSync(id, "new").block()).isEqualTo("new");
    assertThat(products.plain(id, answering("newer"))).isEqualTo("cached");
  }

  @Test
  void aHitCallsTheMethodOnlyForAPutThatMayApply() {
    Sku other = id.sibling();
    products.put(id, answering("cached"));

    assertThat(methods.readAndPut(id, other.key(), false)).isEqualTo("cached");
    assertThat(isCached(other)).isFalse();
    assertThat(methods.readAndPut(id, other.key(), true)).isEqualTo(other.key());
    assertThat(isCached(other)).isTrue();
    assertThat(products.plain(id, answering("new"))).isEqualTo("cached");
  }

  @Test
  void aHitStillEvicts() {
    Sku other = id.sibling();
    products.put(id, answering("cached"));
    products.put(other, answering("cached"));

    assertThat(methods.readAndEvict(id, other)).isEqualTo("cached");
    assertThat(isCached(other)).isFalse();
  }

  @Test
  void aFailedMethodNeitherPutsNorEvicts() {
    RuntimeException down = new IllegalStateException();
    products.put(id, answering("cached"));

    assertThatThrownBy(() -> products.putMono(id, failing(down)).block()).isSameAs(down);
    assertThatThrownBy(() -> join(products.evictFuture(id, failing(down)))).isSameAs(down);

    assertThat(products.plain(id, answering("new"))).isEqualTo("cached");
  }

  @Test
  void aFutureIsAwaitedWhateverTypeDeclaresIt() {
    Backend backend = new Backend();
    Future<String> put = methods.putLater(id, backend);
    backend.answer("value");

    assertThat(join(put)).isEqualTo("value");
    assertThat(products.plain(id, answering("new"))).isEqualTo("value");
  }

  @Test
  void aMethodThatThrowsInPlaceOfItsFutureThrowsToItsCaller() {
    Exception checked = new IOException();

    assertThatThrownBy(() -> methods.throwing(id, checked)).isSameAs(checked);
  }

  @Test
  void springRefusesWhatItRefusesAndRunsOtherProvidersCaches() {
    assertThatThrownBy(() -> methods.syncUnless(id))
        .hasMessageContaining("does not support the unless");
    assertThat(methods.elsewhere(id, "first")).isEqualTo("first");
    assertThat(methods.elsewhere(id, "second")).isEqualTo("first");
  }

  @ParameterizedTest
  @EnumSource
  void anEmptyResultIsCached(Style style) {
    assertThat(style.read(products, id, answering(null))).isNull();
    assertThat(style.read(products, id, answering("found"))).isNull();
  }

  @Test
  void anEntryPolicyGetsSpringsNullValueForNull() {
    List<Object> seen = new ArrayList<>();
    bean(javax.cache.CacheManager.class)
        .createCache(
            "policy",
            new RedCacheConfiguration<>()
                .setEntryPolicy(
                    (key, value) -> {
                      seen.add(value);
                      return EntrySettings.defaults();
                    }));

    products.plain(Sku.in("policy"), answering(null));

    assertThat(seen).containsOnly(NullValue.INSTANCE);
  }

  @Test
  void anAspectInsideTheCacheRunsForEachSubscription() {
    var factory = new AspectJProxyFactory(new Products());
    factory.addAdvice(bean(CacheInterceptor.class));
    factory.addAspect(new Suffix());
    Mono<String> mono = factory.<Products>getProxy().mono(id, answering("value"));

    assertThat(mono.block()).isEqualTo("value advised");
    products.evict(id);
    assertThat(mono.block()).isEqualTo("value advised");
  }

  @Test
  void aSuspendingFunctionIsCachedAsAMonoIs() {
    Backend backend = new Backend();
    var factory = new ProxyFactory(new Suspending());
    factory.addAdvice(bean(CacheInterceptor.class));
    factory.addAdvice((MethodInterceptor) coroutine -> backend.mono());
    Suspending proxy = (Suspending) factory.getProxy();

    var first = ((Mono<?>) proxy.find(id, null)).toFuture();
    var second = ((Mono<?>) proxy.find(id, null)).toFuture();
    assertThat(second).isNotDone();
    backend.answer("value");

    assertThat(List.<Object>of(first.join(), second.join())).containsOnly("value");
    assertThat(backend.calls()).isOne();
  }
}

package io.redcache.spring;

import static io.redcache.spring.Backend.answering;
import static io.redcache.spring.Backend.join;
import static io.redcache.spring.Products.KEY;
import static io.redcache.spring.SharedApplication.FULL;
import static io.redcache.spring.SharedApplication.STALE;
import static io.redcache.spring.SharedApplication.bean;
import static io.redcache.spring.SharedApplication.isCached;
import static io.redcache.spring.TestClock.nanos;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.spring.Products.Sku;
import io.redcache.spring.Products.Style;
import io.redcache.spring.annotation.CacheEntry;
import io.redcache.spring.annotation.CacheEvictTagged;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.concurrent.ConcurrentMapCache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.context.annotation.Bean;
import reactor.core.publisher.Mono;

/** A method's own lifetime and tags, and eviction by tag. */
class CacheEntryTest {
  private static final ThreadLocal<String> tenant = new ThreadLocal<>();

  private final Products products = bean(Products.class);
  private final Methods methods = bean(Methods.class);
  private final Sku id = Sku.in(FULL);

  record Offer(String shop, Duration validFor) {}

  @CacheConfig(cacheNames = FULL)
  static class Methods {
    private static final String FROM_RESULT = "#result.validFor()";

    @Cacheable(key = KEY)
    @CacheEntry(ttl = "7s")
    public String fixed(Sku id) {
      return "value";
    }

    @Cacheable(key = KEY)
    @CacheEntry(ttl = "${shop.offer-ttl}")
    public String placeholder(Sku id) {
      return "value";
    }

    @CachePut(key = KEY)
    @CacheEntry(ttl = "#p1", tags = "#p2")
    public String arguments(Sku id, Object ttl, Object tags) {
      return "value";
    }

    @Cacheable(key = KEY)
    @CacheEntry(ttl = "#result?.validFor()", tags = "#result?.shop()")
    public Optional<Offer> optional(Sku id, Offer offer) {
      return Optional.ofNullable(offer);
    }

    @Cacheable(key = KEY, sync = true)
    @CacheEntry(ttl = FROM_RESULT)
    public Offer sync(Sku id, Offer offer) {
      return offer;
    }

    @Cacheable(key = KEY)
    @CacheEntry(ttl = FROM_RESULT)
    public CompletableFuture<Offer> future(Sku id, Offer offer) {
      return completedFuture(offer);
    }

    @Cacheable(key = KEY, sync = true)
    @CacheEntry(ttl = FROM_RESULT)
    public Mono<Offer> syncMono(Sku id, Offer offer) {
      return Mono.just(offer);
    }

    @Cacheable(key = KEY)
    @CacheEntry(tags = "#root.target.tenant()")
    public CompletableFuture<String> ofThreadsTenant(Sku id, Backend backend) {
      return backend.future();
    }

    public String tenant() {
      return tenant.get();
    }

    @CacheEvictTagged(tags = "#result", condition = "#p1")
    public String evictResult(String tag, boolean really) {
      return tag;
    }

    @CacheEvict(key = KEY)
    @CacheEvictTagged(tags = "#p1")
    public void evictKeyAndTag(Sku id, String tag) {}

    @CacheEvictTagged(tags = "#p0", beforeInvocation = true)
    public void evictAndThrow(String tag) {
      throw new IllegalStateException("failed");
    }

    @Cacheable(cacheResolver = "foreignCaches")
    @CacheEntry(ttl = "7s")
    public String foreign() {
      return "value";
    }

    @Bean
    static CacheResolver foreignCaches() {
      return call -> List.of(new ConcurrentMapCache("map"));
    }
  }

  @Test
  void aMethodsLifetimeBeatsTheCaches() {
    Offer offer = new Offer("shop", Duration.ofSeconds(7));
    List<Consumer<Sku>> calls =
        List.of(
            methods::fixed,
            methods::placeholder,
            key -> methods.arguments(key, "7s", "tag"),
            key -> methods.optional(key, offer),
            key -> methods.sync(key, offer),
            key -> methods.future(key, offer).join(),
            key -> methods.syncMono(key, offer).block());

    assertThat(calls)
        .allSatisfy(
            call -> {
              Sku key = id.sibling();
              call.accept(key);
              nanos.addAndGet(SECONDS.toNanos(6));
              assertThat(isCached(key)).isTrue();
              nanos.addAndGet(SECONDS.toNanos(2));
              assertThat(isCached(key)).isFalse();
            });
  }

  @Test
  void anAbsentResultMayHaveNoLifetimeOrTag() {
    assertThat(methods.optional(id, null)).isEmpty();
    nanos.addAndGet(SECONDS.toNanos(50));

    assertThat(isCached(id)).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void evictingATagRemovesItsEntriesAlone(Style style) {
    List<Sku> ids = List.of(id, id.sibling(), Sku.in(FULL));
    ids.forEach(key -> style.read(products, key, answering("old")));

    products.evictTenant(id);

    assertThat(ids)
        .map(key -> style.read(products, key, answering("new")))
        .containsExactly("new", "new", "old");
  }

  @ParameterizedTest
  @EnumSource
  void expiringATagLeavesTheOldValueToAllButOneCaller(Style style) {
    Sku stale = Sku.in(STALE);
    style.read(products, stale, answering("old"));
    Backend backend = new Backend();

    products.expireTenant(stale);

    var refresher = style.start(products, stale, backend);
    assertThat(style.read(products, stale, backend)).isEqualTo("old");
    backend.answer("new");
    assertThat(join(refresher)).isEqualTo("new");
    assertThat(backend.calls()).isOne();
  }

  @Test
  void putsAreTaggedAndAMonoEvictsWhenItCompletes() {
    List<Sku> ids = List.of(id, id.sibling(), id.sibling(), id.sibling(), id.sibling());
    products.put(ids.get(0), answering("value"));
    products.putFuture(ids.get(1), answering("value")).join();
    products.putMono(ids.get(2), answering("value")).block();
    methods.arguments(ids.get(3), null, List.of(7, id.tenant()));
    methods.arguments(ids.get(4), null, new String[] {id.tenant()});
    Backend backend = new Backend();

    var eviction = products.evictTenantMono(id, backend).toFuture();
    assertThat(ids).allMatch(SharedApplication::isCached);
    backend.answer("done");

    assertThat(join(eviction)).isEqualTo("done");
    assertThat(ids).noneMatch(SharedApplication::isCached);
  }

  @Test
  void anEvictionHonoursItsConditionAndItsTime() {
    assertThat(methods.optional(id, new Offer(id.tenant(), null))).isPresent();
    methods.evictResult(id.tenant(), false);
    assertThat(isCached(id)).isTrue();
    methods.evictResult(id.tenant(), true);
    assertThat(isCached(id)).isFalse();

    products.put(id, answering("value"));
    assertThatThrownBy(() -> methods.evictAndThrow(id.tenant())).hasMessage("failed");
    assertThat(isCached(id)).isFalse();
  }

  @Test
  void aMethodCanEvictAKeyAndATag() {
    List<Sku> ids = List.of(id, Sku.in(FULL), Sku.in(FULL));
    ids.forEach(key -> products.put(key, answering("value")));

    methods.evictKeyAndTag(id, ids.get(1).tenant());

    assertThat(ids).map(SharedApplication::isCached).containsExactly(false, false, true);
  }

  interface Repository {
    @Cacheable(cacheNames = FULL, key = KEY)
    @CacheEntry(tags = Products.TAG)
    String find(Sku id);
  }

  /** Like Spring Data's, it has the method but not the interface. */
  static class Implementation {
    public String find(Sku id) {
      return "value";
    }
  }

  @Test
  void theAnnotationsOfARepositorysInterfaceCount() {
    Implementation target = new Implementation();
    var factory = new ProxyFactory(target);
    factory.addInterface(Repository.class);
    factory.addAdvice(bean(CacheInterceptor.class));
    factory.addAdvice((MethodInterceptor) call -> target.find(id));
    ((Repository) factory.getProxy()).find(id);
    assertThat(isCached(id)).isTrue();

    products.evictTenant(id);

    assertThat(isCached(id)).isFalse();
  }

  @Test
  void aTagThatNeedsNoResultSeesTheCallersThread() {
    Backend backend = new Backend();
    tenant.set(id.tenant());
    var result = methods.ofThreadsTenant(id, backend);
    tenant.remove();
    backend.answer("value");
    join(result);
    assertThat(isCached(id)).isTrue();

    products.evictTenant(id);

    assertThat(isCached(id)).isFalse();
  }

  @Test
  void aWrongLifetimeOrTagFailsTheCall() {
    assertThatThrownBy(() -> methods.arguments(id, 7, "tag"))
        .hasMessageContainingAll("Methods.arguments", "Make it a Duration");
    assertThatThrownBy(() -> methods.arguments(id, "7s", null)).hasMessageContaining("is null");
    assertThatThrownBy(() -> methods.arguments(id, "7s", "x".repeat(100_000)))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(methods::foreign).hasMessageContainingAll("Methods.foreign", "[map]");
    assertThat(isCached(id)).isFalse();
  }

  static class Alone {
    @CacheEntry(ttl = "5m")
    public void method() {}
  }

  static class Empty {
    @Cacheable("c")
    @CacheEntry
    public void method() {}
  }

  static class NoUnit {
    @Cacheable("c")
    @CacheEntry(ttl = "5 fortnights")
    public void method() {}
  }

  static class Unquoted {
    @Cacheable("c")
    @CacheEntry(tags = "tenant:7")
    public void method() {}
  }

  static class NoTags {
    @CacheEvictTagged(
        cacheNames = "c",
        tags = {})
    public void method() {}
  }

  static class TooEarly {
    @CacheEvictTagged(cacheNames = "c", tags = "#result", beforeInvocation = true)
    public void method() {}
  }

  static class OwnInterceptor {
    @Bean
    static CacheInterceptor own() {
      CacheInterceptor interceptor = new CacheInterceptor() {};
      interceptor.setCacheOperationSource(new AnnotationCacheOperationSource());
      return interceptor;
    }

    @Cacheable("c")
    @CacheEntry(ttl = "5m")
    public void method() {}
  }

  @ParameterizedTest
  @CsvSource({
    "Alone, beside @Cacheable",
    "Empty, ttl or tags",
    "NoUnit, neither a duration",
    "Unquoted, single quotes",
    "NoTags, Give it tags",
    "TooEarly, no #result",
    "OwnInterceptor, proxy mode"
  })
  void misuseStopsTheApplication(String bean, String remedy) throws ClassNotFoundException {
    var application = Applications.starterWith(Class.forName(getClass().getName() + "$" + bean));

    assertThatThrownBy(application::run).hasMessageContainingAll(bean + ".method", remedy);
  }
}

package io.redcache.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * With no settings, a caller cannot tell the starter's interceptor from Spring's. Each script runs
 * on both, and must leave the same trace of calls, results and entries.
 */
class SameAsSpringTest {
  private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
  private static final List<Object> trace = new CopyOnWriteArrayList<>();
  private static ConfigurableApplicationContext spring;
  private static ConfigurableApplicationContext starter;

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  static class SpringAlone {
    @Bean
    CacheManager cacheManager() {
      return new ConcurrentMapCacheManager();
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Beans implements CachingConfigurer {
    @Override
    public KeyGenerator keyGenerator() {
      return (target, method, arguments) -> "key";
    }

    @Bean
    KeyGenerator byTenant() {
      return (target, method, arguments) -> TENANT.get();
    }

    @Bean
    Supplier<String> tenant() {
      return TENANT::get;
    }

    @Bean
    CacheResolver second() {
      Cache cache = new ConcurrentMapCacheManager().getCache("second");
      return call -> List.of(cache);
    }
  }

  @CacheConfig(cacheNames = "a")
  static class Methods {
    @Cacheable(unless = "#result == 'rejected'")
    public Object plain(Callable<Object> query) throws Exception {
      return run(query);
    }

    @Cacheable(sync = true)
    public Object sync(Callable<Object> query) throws Exception {
      return run(query);
    }

    @Cacheable(unless = "#result == 'rejected'")
    public Optional<Object> optional(Callable<Object> query) throws Exception {
      return Optional.ofNullable(run(query));
    }

    @Cacheable(sync = true)
    public Optional<Object> syncOptional(Callable<Object> query) throws Exception {
      return Optional.ofNullable(run(query));
    }

    @Cacheable({"b", "a"})
    public Object several(Callable<Object> query) throws Exception {
      return run(query);
    }

    @Cacheable(keyGenerator = "byTenant")
    public Object generated(Callable<Object> query) throws Exception {
      return run(query);
    }

    @Caching(
        cacheable = @Cacheable,
        put = @CachePut(cacheNames = "b", condition = "#result != null"))
    public Object readAndPut(Callable<Object> query) throws Exception {
      return run(query);
    }

    @Caching(cacheable = @Cacheable, put = @CachePut(cacheResolver = "second"))
    public Object twoManagers(Callable<Object> query) throws Exception {
      return run(query);
    }

    @Caching(put = @CachePut("b"), evict = @CacheEvict(condition = "#result == 'value'"))
    public Object putAndEvict(Callable<Object> query) throws Exception {
      return run(query);
    }

    @Caching(cacheable = @Cacheable, evict = @CacheEvict(beforeInvocation = true))
    public Object evictAndRead(Callable<Object> query) throws Exception {
      return run(query);
    }

    @CacheEvict(allEntries = true)
    public Object evictAll(Callable<Object> query) throws Exception {
      return run(query);
    }

    @Cacheable(unless = "#result == 'rejected'")
    public CompletableFuture<Object> future(Callable<Object> query) throws Exception {
      return completedFuture(run(query));
    }

    @Cacheable
    public CompletionStage<Object> stage(Callable<Object> query) {
      return Mono.fromCallable(() -> run(query)).toFuture();
    }

    @Cacheable(unless = "#result == 'rejected'")
    public Mono<Object> mono(Callable<Object> query) {
      return Mono.fromCallable(() -> run(query));
    }

    @Cacheable
    public Mono<Object> eagerMono(Callable<Object> query) throws Exception {
      return Mono.justOrEmpty(run(query));
    }

    @CacheEvict
    public Mono<Object> evictMono(Callable<Object> query) throws Exception {
      return Mono.justOrEmpty(run(query));
    }

    @Cacheable
    public Flux<Object> flux(Callable<Object> query) {
      return Mono.fromCallable(() -> run(query)).flux().repeat(1);
    }

    @Cacheable(condition = "false")
    public Flux<Integer> uncachedFlux(Flux<Integer> own) {
      return own;
    }

    @Cacheable(condition = "false", sync = true)
    public CompletableFuture<String> uncachedFuture(CompletableFuture<String> own) {
      return own;
    }

    @CacheEvict(beforeInvocation = true)
    public Flux<Integer> evictFirst(Flux<Integer> own) {
      return own;
    }

    @CachePut(condition = "@tenant.get() != null")
    public CompletableFuture<String> putForTenant(CompletableFuture<String> own) {
      return own;
    }

    private static Object run(Callable<Object> query) throws Exception {
      trace.add("called for " + TENANT.get());
      return query.call();
    }
  }

  private interface Style {
    Object call(Methods methods, Callable<Object> query) throws Exception;
  }

  @BeforeAll
  static void start() {
    spring = new AnnotationConfigApplicationContext(SpringAlone.class, Beans.class, Methods.class);
    starter = Applications.starterWith(Beans.class, Methods.class).run();
  }

  @AfterAll
  static void stop() {
    spring.close();
    starter.close();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The script awaits it.
  static Stream<Arguments> styles() {
    return Stream.of(
        style("plain", Methods::plain),
        style("sync", Methods::sync),
        style("optional", Methods::optional),
        style("syncOptional", Methods::syncOptional),
        style("several", Methods::several),
        style("generated", Methods::generated),
        style("readAndPut", Methods::readAndPut),
        style("twoManagers", Methods::twoManagers),
        style("putAndEvict", Methods::putAndEvict),
        style("evictAndRead", Methods::evictAndRead),
        style("evictAll", Methods::evictAll),
        style("future", Methods::future),
        style("stage", Methods::stage),
        style("mono", Methods::mono),
        style("eagerMono", Methods::eagerMono),
        style("evictMono", Methods::evictMono),
        style("flux", Methods::flux));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("styles")
  void eachOutcomeOfAMethodLeavesTheSameTrace(String name, Style style) {
    List<Callable<Object>> queries =
        List.of(
            () -> "value",
            () -> "rejected",
            () -> null,
            () -> {
              throw new IOException("checked");
            },
            () -> failedFuture(new IllegalStateException("wrapped")).join());
    for (Callable<Object> query : queries) {
      for (boolean warm : List.of(false, true)) {
        assertSameTrace(
            context -> {
              Methods methods = context.getBean(Methods.class);
              if (warm) {
                cache(context, "a").put("key", name.equals("flux") ? List.of("old") : "old");
              }
              record(() -> style.call(methods, query));
              record(() -> style.call(methods, () -> "second"));
            });
      }
    }
  }

  /** A copy would buffer an endless stream, and keep a cancellation from its source. */
  @Test
  void aResultThatNoCacheWantsIsTheMethodsOwn() {
    Flux<Integer> flux = Flux.never();
    CompletableFuture<String> future = new CompletableFuture<>();

    assertSameTrace(
        context -> {
          Methods methods = context.getBean(Methods.class);
          trace.add(methods.uncachedFlux(flux));
          trace.add(methods.evictFirst(flux));
          trace.add(methods.uncachedFuture(future));
        });
  }

  @Test
  void theConditionOfALaterPutSeesItsCallersThread() {
    assertSameTrace(
        context -> {
          CompletableFuture<String> own = new CompletableFuture<>();
          CompletableFuture<String> put = context.getBean(Methods.class).putForTenant(own);
          TENANT.remove();
          own.complete("value");
          trace.add(put.join());
        });
  }

  private static void assertSameTrace(Consumer<ApplicationContext> script) {
    assertThat(traceOf(starter, script)).isEqualTo(traceOf(spring, script));
  }

  private static List<Object> traceOf(
      ApplicationContext context, Consumer<ApplicationContext> script) {
    List<Cache> caches = List.of(cache(context, "a"), cache(context, "b"));
    caches.forEach(Cache::clear);
    trace.clear();
    TENANT.set("acme");
    try {
      script.accept(context);
    } finally {
      TENANT.remove();
    }
    for (Cache cache : caches) {
      for (String key : List.of("key", "acme")) {
        Cache.ValueWrapper entry = cache.get(key);
        trace.add(cache.getName() + "." + key + (entry == null ? " absent" : "=" + entry.get()));
      }
    }
    return List.copyOf(trace);
  }

  private static void record(Callable<Object> call) {
    try {
      Object result = call.call();
      trace.add("returned");
      trace.add(String.valueOf(await(result)));
    } catch (Exception e) {
      trace.add(e instanceof CompletionException ? "wrapped " + e.getCause() : e.toString());
    }
  }

  private static Object await(Object result) {
    if (result instanceof CompletionStage<?> stage) {
      return stage.toCompletableFuture().join();
    }
    if (result instanceof Flux<?> flux) {
      return flux.collectList().toFuture().join();
    }
    return result instanceof Mono<?> mono ? mono.toFuture().join() : result;
  }

  private static Cache cache(ApplicationContext context, String name) {
    return context.getBean(CacheManager.class).getCache(name);
  }

  private static Arguments style(String name, Style style) {
    return Arguments.of(name, style);
  }
}

package io.redcache.spring;

import static io.redcache.spring.TestClock.nanos;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.cache.annotation.CacheResult;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Mono;

/** Each style of cached method, with a lifetime of 100 s on an injected clock. */
class AnnotationsTest {
  private static final ThreadLocal<String> tenant = new ThreadLocal<>();
  private static final List<String> callingTenants = new CopyOnWriteArrayList<>();
  private static final Semaphore calls = new Semaphore(0);
  private static volatile CompletableFuture<String> answer;
  private static ExecutorService threads;
  private static ConfigurableApplicationContext context;

  enum Style {
    PLAIN,
    SYNC,
    FUTURE,
    SYNC_FUTURE,
    MONO,
    SYNC_MONO,
    CACHE_RESULT;

    String read() {
      Catalog catalog = context.getBean(Catalog.class);
      return switch (this) {
        case PLAIN -> catalog.plain(1);
        case SYNC -> catalog.sync(1);
        case FUTURE -> catalog.future(1).join();
        case SYNC_FUTURE -> catalog.syncFuture(1).join();
        case MONO -> catalog.mono(1).block();
        case SYNC_MONO -> catalog.syncMono(1).block();
        case CACHE_RESULT -> catalog.cacheResult(1);
      };
    }
  }

  static class Catalog {
    @Cacheable("products")
    public String plain(int id) {
      return query().join();
    }

    @Cacheable(cacheNames = "products", sync = true)
    public String sync(int id) {
      return query().join();
    }

    @Cacheable("products")
    public CompletableFuture<String> future(int id) {
      return query();
    }

    @Cacheable(cacheNames = "products", sync = true)
    public CompletableFuture<String> syncFuture(int id) {
      return query();
    }

    @Cacheable("products")
    public Mono<String> mono(int id) {
      return Mono.fromFuture(Catalog::query);
    }

    @Cacheable(cacheNames = "products", sync = true)
    public Mono<String> syncMono(int id) {
      return Mono.fromFuture(Catalog::query);
    }

    @CacheResult(cacheName = "products")
    public String cacheResult(int id) {
      return query().join();
    }

    @Cacheable(cacheNames = "products", sync = true)
    public String throwing(Exception failure) throws Exception {
      throw failure;
    }

    @Cacheable(cacheNames = "products", sync = true)
    public CompletableFuture<String> throwingBeforeItsFuture(Exception failure) throws Exception {
      throw failure;
    }

    @CacheEvict("products")
    public void evict(int id) {}

    @CacheEvict(cacheNames = "products", allEntries = true)
    public void evictAll() {}

    private static CompletableFuture<String> query() {
      CompletableFuture<String> result = answer.copy();
      callingTenants.add(String.valueOf(tenant.get()));
      calls.release();
      return result;
    }
  }

  @BeforeAll
  static void start() {
    threads = Executors.newCachedThreadPool();
    context =
        Applications.starterWith(Catalog.class, TestClock.class)
            .run(
                "--redcache.caches.products.ttl=100s", "--redcache.caches.products.max-stale=100s");
  }

  @AfterAll
  static void stop() {
    threads.shutdownNow();
    context.close();
  }

  @BeforeEach
  void forget() {
    products().clear();
    calls.drainPermits();
    callingTenants.clear();
  }

  @ParameterizedTest
  @EnumSource
  void onlyTheRefresherCallsTheMethodOrWaits(Style style) throws Exception {
    cacheOldValueNearExpiry(style);

    assertOneRefreshWhileOthersRead(style);
  }

  @ParameterizedTest
  @EnumSource
  void aStaleValueIsServedWhileOneCallerRefreshes(Style style) throws Exception {
    cacheOldValueNearExpiry(style);
    nanos.addAndGet(SECONDS.toNanos(20));

    assertOneRefreshWhileOthersRead(style);
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_ALL, names = "SYNC.*")
  void evictingAllLeavesNoStaleValueAndBeatsItsRefresh(Style style) throws Exception {
    cacheOldValueNearExpiry(style);
    nanos.addAndGet(SECONDS.toNanos(20));
    Future<String> refresher = callAndHold(style::read);

    context.getBean(Catalog.class).evictAll();

    assertThat(products().get(1)).isNull();
    answer.complete("outdated");
    assertThat(refresher.get(60, SECONDS)).isEqualTo("outdated");
    assertThat(products().get(1)).isNull();
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_ALL, names = "SYNC.*")
  void evictingAllBeatsTheLoadOfAColdKey(Style style) throws Exception {
    Future<String> loader = callAndHold(style::read);

    context.getBean(Catalog.class).evictAll();
    answer.complete("outdated");

    assertThat(loader.get(60, SECONDS)).isEqualTo("outdated");
    assertThat(products().get(1)).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void aRefreshSeesTheCallersThreadLocalState(Style style) {
    cacheOldValueNearExpiry(style);
    answer = CompletableFuture.completedFuture("new");

    tenant.set("acme");
    try {
      assertThat(style.read()).isEqualTo("new");
    } finally {
      tenant.remove();
    }

    assertThat(callingTenants).containsExactly("acme");
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_ALL, names = "SYNC.*")
  void syncCallersShareTheLoadOfAColdKey(Style style) throws Exception {
    RedCache<?, ?> cache = (RedCache<?, ?>) products().getNativeCache();
    long sharedBefore = cache.statistics().getSharedLoads();

    Future<String> first = callAndHold(style::read);
    Future<String> second = threads.submit(style::read);
    while (cache.statistics().getSharedLoads() == sharedBefore && callingTenants.size() == 1) {
      Thread.sleep(1);
    }
    answer.complete("new");

    assertThat(List.of(first.get(60, SECONDS), second.get(60, SECONDS))).containsOnly("new");
    assertThat(callingTenants).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_ALL, names = "SYNC.*")
  void aFailedSyncRefreshReturnsTheLiveValue(Style style) {
    cacheOldValueNearExpiry(style);
    answer = CompletableFuture.failedFuture(new IllegalStateException("backend down"));

    assertThat(style.read()).isEqualTo("old");
    assertThat(callingTenants).hasSize(1);
  }

  @Test
  void aFailedRefreshIsLoggedWithoutItsKey() {
    RuntimeException failure = new IllegalStateException("backend down");
    products().put("secret 1", "old");
    products().put("secret 2", "old");
    nanos.addAndGet(SECONDS.toNanos(90));
    List<Throwable> logged = new CopyOnWriteArrayList<>();
    Logger log = Logger.getLogger("io.redcache");
    log.setFilter(record -> !logged.add(record.getThrown()));

    try {
      products()
          .get(
              "secret 1",
              () -> {
                throw failure;
              });
      products().retrieve("secret 2", () -> CompletableFuture.failedFuture(failure)).join();
    } finally {
      log.setFilter(null);
    }

    assertThat(logged)
        .hasSize(2)
        .allSatisfy(
            thrown ->
                assertThat(Throwables.getStackTrace(thrown))
                    .contains("backend down")
                    .doesNotContain("secret"));
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_ALL, names = "SYNC.*")
  void anEvictionBeatsASyncLoadInFlight(Style style) throws Exception {
    Future<String> loader = callAndHold(style::read);

    context.getBean(Catalog.class).evict(1);
    answer.complete("outdated");

    assertThat(loader.get(60, SECONDS)).isEqualTo("outdated");
    assertThat(products().get(1)).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void aNullResultIsCached(Style style) {
    answer = CompletableFuture.completedFuture(null);

    assertThat(style.read()).isNull();
    assertThat(style.read()).isNull();
    assertThat(callingTenants).hasSize(1);
  }

  @Test
  void aMethodsOwnExceptionReachesItsCaller() {
    Catalog catalog = context.getBean(Catalog.class);
    IOException checked = new IOException("no such product");
    RuntimeException unchecked = new IllegalStateException("backend down");
    answer = CompletableFuture.failedFuture(unchecked);

    assertThatThrownBy(() -> catalog.throwing(checked)).isSameAs(checked);
    assertThatThrownBy(() -> catalog.throwing(unchecked)).isSameAs(unchecked);
    assertThatThrownBy(() -> catalog.syncFuture(2).join()).cause().isSameAs(unchecked);
    assertThatThrownBy(() -> catalog.syncMono(3).block()).isSameAs(unchecked);
    assertThatThrownBy(() -> catalog.throwingBeforeItsFuture(checked).join())
        .cause()
        .isSameAs(checked);
  }

  @Test
  void aCancelledCallerLeavesTheLoadToTheOthers() {
    Catalog catalog = context.getBean(Catalog.class);
    answer = new CompletableFuture<>();
    CompletableFuture<String> impatient = catalog.syncFuture(1);
    CompletableFuture<String> patient = catalog.syncFuture(1);

    impatient.cancel(true);
    answer.complete("new");

    assertThat(patient.join()).isEqualTo("new");
    assertThat(callingTenants).hasSize(1);
  }

  @Test
  void conditionalWritesSeeALiveEntryInItsWindow() {
    Object notSerializable = new Object();
    assertThat(products().putIfAbsent("key", notSerializable)).isNull();
    nanos.addAndGet(SECONDS.toNanos(90));

    assertThat(products().putIfAbsent("key", "other").get()).isSameAs(notSerializable);
    assertThat(products().evictIfPresent("key")).isTrue();
    assertThat(products().evictIfPresent("key")).isFalse();
  }

  private static void assertOneRefreshWhileOthersRead(Style style) throws Exception {
    Future<String> refresher = callAndHold(style::read);
    List<Future<String>> others =
        Stream.generate(() -> threads.submit(style::read)).limit(16).toList();

    for (Future<String> other : others) {
      assertThat(other.get(60, SECONDS)).isEqualTo("old");
    }
    assertThat(refresher).isNotDone();
    answer.complete("new");
    assertThat(refresher.get(60, SECONDS)).isEqualTo("new");
    nanos.addAndGet(SECONDS.toNanos(70));
    assertThat(style.read()).isEqualTo("new");
    assertThat(callingTenants).hasSize(1);
  }

  private static void cacheOldValueNearExpiry(Style style) {
    answer = CompletableFuture.completedFuture("old");
    assertThat(style.read()).isEqualTo("old");
    calls.drainPermits();
    callingTenants.clear();
    nanos.addAndGet(SECONDS.toNanos(90));
  }

  /** Returns once the caller is in the method, where it stays until the answer is completed. */
  private static Future<String> callAndHold(Callable<String> read) throws InterruptedException {
    answer = new CompletableFuture<>();
    Future<String> caller = threads.submit(read);
    assertThat(calls.tryAcquire(60, SECONDS)).as("the method was called").isTrue();
    return caller;
  }

  private static Cache products() {
    return context.getBean(CacheManager.class).getCache("products");
  }
}

package io.redcache.redis;

import static io.redcache.testing.Await.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import io.redcache.redis.testing.NeedsRedis;
import io.redcache.redis.testing.Proxy;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.remote.internal.server.StoreUnreachableException;
import io.redcache.testing.Call;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Asynchronous reads on the real pool, which the contract suites replace. */
@NeedsRedis
class AsyncTest {
  private static final int MORE_THAN_THE_POOL_TAKES = 66_000;

  @RegisterExtension final Nodes nodes = new Nodes();
  private final RedisProcess server = RedisProcess.shared();

  @Test
  void manyReadsShareOneLoad() {
    RedCache<String, String> cache = nodes.cache(server.uri());
    CompletableFuture<String> source = new CompletableFuture<>();
    AtomicInteger loads = new AtomicInteger();

    List<CompletableFuture<String>> reads =
        times(
            200,
            () ->
                cache.getAsync(
                    "a",
                    key -> {
                      loads.incrementAndGet();
                      return source;
                    }));
    eventually(() -> assertThat(loads).hasPositiveValue());
    source.complete("v");

    assertThat(reads).map(Call::resultOf).containsOnly("v");
    assertThat(loads).hasValue(1);
    assertThat(cache.get("a")).isEqualTo("v");
  }

  @Test
  void aLoadersFailureEndsItsRead() {
    RedCache<String, String> cache = nodes.cache(server.uri());
    RuntimeException failure = new IllegalStateException("The source is down");

    CompletableFuture<String> failed = cache.getAsync("a", key -> failedFuture(failure));
    CompletableFuture<String> thrown =
        cache.getAsync(
            "b",
            key -> {
              throw failure;
            });

    assertThat(List.of(failed, thrown))
        .allSatisfy(
            read ->
                assertThatThrownBy(() -> Call.resultOf(read))
                    .isInstanceOf(CacheLoaderException.class)
                    .hasRootCause(failure));
  }

  @Test
  void aLoadThatOutlivesItsManagerEndsItsRead() {
    RedCache<String, String> cache = nodes.cache(server.uri());
    CompletableFuture<String> source = new CompletableFuture<>();
    CompletableFuture<String> read = cache.getAsync("a", key -> source);
    eventually(() -> assertThat(source.getNumberOfDependents()).isPositive());

    cache.getCacheManager().close();
    source.complete("v");

    eventually(() -> assertThat(read).isDone());
  }

  @Test
  void whileRedisIsSilentReadsQueueUpToABoundAndEndWithTheirManager() throws IOException {
    Proxy proxy = nodes.closing(new Proxy(server));
    RedCache<String, String> cache = nodes.cache(proxy.uri(), Nodes.TIMEOUT, "1h");
    proxy.onNext("EVAL", Proxy.Fate.HELD);

    List<CompletableFuture<String>> reads =
        Call.elsewhere(
            () ->
                times(
                    MORE_THAN_THE_POOL_TAKES,
                    () -> cache.getAsync("a", key -> completedFuture("v"))));

    assertThat(reads.subList(0, 1_000)).noneMatch(CompletableFuture::isDone);
    assertThatThrownBy(() -> Call.resultOf(cache.getAsync("a")))
        .hasMessageContaining("too many calls");

    cache.getCacheManager().close();

    eventually(() -> assertThat(reads.stream().filter(read -> !read.isDone()).count()).isZero());
  }

  @Test
  @Tag("faults")
  void queuedReadsDoNotEachWaitForAFrozenServer() {
    RedisProcess own = nodes.closing(RedisProcess.start());
    RedCache<String, String> cache = nodes.cache(own.uri(), Nodes.TIMEOUT, "2s");
    own.freeze();

    // One timeout after another would take ten minutes.
    List<CompletableFuture<String>> reads =
        times(10_000, () -> cache.getAsync("a", key -> completedFuture("old")));

    eventually(() -> assertThat(reads.stream().filter(read -> !read.isDone()).count()).isZero());
    assertThat(reads)
        .allSatisfy(
            read ->
                assertThatThrownBy(read::join).hasCauseInstanceOf(StoreUnreachableException.class));
    own.thaw();
    assertThat(Call.resultOf(cache.getAsync("a", key -> completedFuture("new")))).isEqualTo("new");
  }

  private static <T> List<T> times(int count, Supplier<T> call) {
    return Stream.generate(call).limit(count).toList();
  }
}

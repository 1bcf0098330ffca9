package io.redcache.remote.testing;

import static io.redcache.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.internal.jcache.Manager;
import io.redcache.remote.internal.server.StoreUnreachableException;
import io.redcache.testing.Call;
import io.redcache.testing.Logs;
import io.redcache.testing.Operation;
import io.redcache.testing.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Outages of a real server, which a subclass starts anew for each test. */
@Tag("faults")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
public abstract class OutageSuite extends TwoNodes {
  private static final String LOAD = "defaults.on-outage=load";
  private static final String FULL = "defaults.protection=full";

  private final Logs logs = new Logs();

  protected abstract void kill();

  /** Starts an empty server at the address of the one that was killed. */
  protected abstract void restart();

  protected abstract void freeze();

  protected abstract void thaw();

  /** A setting that no server could accept. */
  protected abstract String wrongSetting();

  @AfterEach
  final void releaseLog() {
    logs.close();
  }

  @Test
  final void aKilledServerFailsNoReadOrWriteAndIsUsedAgain() {
    RedCache<String, String> cache = cacheOn(node(LOAD));
    cache.put("k", "before");

    kill();

    assertThat(cache.get("k", key -> "loaded")).isEqualTo("loaded");
    cache.put("written", "v");
    assertThat(cache.getAsync("async", key -> CompletableFuture.completedFuture("v")).join())
        .isEqualTo("v");
    assertThatThrownBy(() -> cache.putIfAbsent("lock", "mine")).isInstanceOf(CacheException.class);

    assertThatThrownBy(() -> cache.getCacheManager().destroyCache("other"))
        .isInstanceOf(StoreUnreachableException.class);

    restart();
    awaitRecoveries(cache, 1);

    assertThat(cache.putIfAbsent("lock", "mine")).isTrue();
    assertThat(Operation.contents(cacheOn(node()))).containsOnlyKeys("lock");
    assertThat(cache.statistics().getOutages()).isOne();
  }

  @Test
  final void aFrozenServerHoldsNoReaderOnceNoticedAndLosesNoRemoval() throws InterruptedException {
    RedCache<String, String> cache = cacheOn(node(LOAD));
    cache.putAll(Map.of("hot", "v", "removed", "v", "kept", "v"));
    AtomicInteger loads = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    AtomicLongArray reads = new AtomicLongArray(32);
    List<Call<Boolean>> readers =
        IntStream.range(0, reads.length())
            .mapToObj(
                reader ->
                    Call.run(
                        () -> {
                          while (!done.get()) {
                            assertThat(cache.get("hot", key -> "load " + loads.incrementAndGet()))
                                .isNotNull();
                            reads.incrementAndGet(reader);
                            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
                          }
                        }))
            .toList();
    try {
      freeze();
      long thawAt = System.nanoTime() + TimeUnit.SECONDS.toNanos(15);
      eventually(() -> assertThat(cache.statistics().getOutages()).isOne());
      cache.remove("removed");
      // A reader that waited for the frozen server even now and then could not make so many reads.
      IntStream.range(0, reads.length()).forEach(reader -> reads.set(reader, 0));
      TimeUnit.NANOSECONDS.sleep(thawAt - System.nanoTime());
      assertThat(IntStream.range(0, reads.length()).mapToLong(reads::get))
          .allMatch(count -> count >= 100);
      thaw();
      awaitRecoveries(cache, 1);
    } finally {
      done.set(true);
    }

    readers.forEach(Call::result);
    assertThat(loads.get()).isBetween(1, 20);
    assertThat(Operation.contents(cacheOn(node()))).containsOnlyKeys("hot", "kept");
    assertThat(logs.messages())
        .filteredOn(message -> message.contains("carry on without it"))
        .hasSize(1);
    assertThat(logs.messages()).filteredOn(message -> message.endsWith("is over")).hasSize(1);
  }

  @Test
  final void writersQueuedForOneKeyDoNotEachWaitForAFrozenServer() {
    RedCache<String, String> cache = cacheOn(node(LOAD));
    CacheEntryCreatedListener<String, String> makesPutsLock = events -> {};
    cache.registerCacheEntryListener(
        new MutableCacheEntryListenerConfiguration<>(() -> makesPutsLock, null, false, true));
    freeze();
    long frozenAt = System.nanoTime();

    Call.inParallel(16, thread -> cache.put("hot", "v"));

    // One timeout after another would be 48 s.
    assertThat(Duration.ofNanos(System.nanoTime() - frozenAt)).isLessThan(Duration.ofSeconds(24));
    thaw();
  }

  @Test
  final void aBatchDoesNotWaitForAFrozenServerToUnlockEachKey() {
    Writer writer = new Writer();
    Cache<String, String> cache =
        node(LOAD)
            .createCache(
                "c",
                writer.behind(
                    new RedCacheConfiguration<String, String>()
                        .setTypes(String.class, String.class)));
    AtomicLong frozenAt = new AtomicLong();
    writer.afterEachChange(
        () -> {
          if (frozenAt.get() == 0) {
            freeze();
            frozenAt.set(System.nanoTime());
          }
        });

    cache.removeAll(IntStream.range(0, 16).mapToObj(i -> "k" + i).collect(Collectors.toSet()));

    assertThat(Duration.ofNanos(System.nanoTime() - frozenAt.get()))
        .isLessThan(Duration.ofSeconds(24));
    thaw();
  }

  @Test
  final void aServerThatComesAndGoesNeverBringsBackAnOldValue() {
    RedCache<String, String> cache =
        cacheOn(node(FULL, "near-cache.caches=c", "near-cache.max-age=10m"));
    cache.put("kept", "v");

    for (int round = 1; round <= 3; round++) {
      cache.put("k", "old");
      assertThat(cache.get("k")).isEqualTo("old");
      freeze();
      cache.put("k", "new"); // The server may apply this when it wakes.
      cache.remove("k");
      assertThat(cache.containsKey("k")).isFalse();
      thaw();
      awaitRecoveries(cache, round);
      assertThat(cache.containsKey("k")).isFalse();
    }

    assertThat(Operation.contents(cacheOn(node()))).containsOnlyKeys("kept");
  }

  @Test
  final void aManagerOpensWhileTheServerIsDownAndHearsOtherNodesLater() {
    kill();

    CacheManager manager = node(FULL, "caches.strict.on-outage=fail");
    RedCache<String, String> cache = cacheOn(manager);
    Cache<String, String> strict = manager.getCache("strict");
    Set<String> heard = ConcurrentHashMap.newKeySet();
    CacheEntryCreatedListener<String, String> listener =
        events -> events.forEach(event -> heard.add(event.getKey()));
    cache.registerCacheEntryListener(
        new MutableCacheEntryListenerConfiguration<>(() -> listener, null, false, false));
    assertThat(cache.get("k", key -> "loaded")).isEqualTo("loaded");
    assertThatThrownBy(() -> strict.get("k")).hasMessageContaining("on-outage=load");
    assertThat(isReachable(manager)).isFalse();

    restart();
    eventually(() -> assertThat(isReachable(manager)).isTrue());

    cacheOn(node()).put("theirs", "v");
    eventually(() -> assertThat(heard).contains("theirs"));
    assertThat(strict.putIfAbsent("k", "v")).isTrue();
  }

  @Test
  final void waitingLongForALockedKeyIsNoOutage() {
    RedCache<String, String> cache = cacheOn(node(FULL));
    RedCache<String, String> other = cacheOn(node());

    Call<Boolean> put =
        other.invoke(
            "k",
            (entry, none) -> {
              Call<Boolean> waiting = Call.run(() -> cache.put("k", "v"));
              // Longer than a call may go unanswered.
              CompletableFuture.runAsync(
                      () -> {}, CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS))
                  .join();
              return waiting;
            });

    assertThat(put.result()).isTrue();
    assertThat(cache.statistics().getOutages()).isZero();
    assertThat(other.get("k")).isEqualTo("v");
  }

  @Test
  final void noManagerOpensThatDidNotAskToOrHasAWrongSetting() {
    kill();

    assertThatThrownBy(this::node).isInstanceOf(CacheException.class);
    assertThatThrownBy(() -> node(FULL, wrongSetting()))
        .isInstanceOf(CacheException.class)
        .isNotInstanceOf(StoreUnreachableException.class);
  }

  private static boolean isReachable(CacheManager manager) {
    return manager.unwrap(Manager.class).status().reachable();
  }

  private static void awaitRecoveries(RedCache<?, ?> cache, int count) {
    eventually(() -> assertThat(cache.statistics().getRecoveries()).isGreaterThanOrEqualTo(count));
  }
}

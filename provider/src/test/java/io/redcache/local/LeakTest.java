package io.redcache.local;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import io.redcache.RefreshMode;
import io.redcache.testing.Await;
import io.redcache.testing.Box;
import io.redcache.testing.CacheFixture;
import io.redcache.testing.Listener;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.cache.CacheManager;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The cache lets go of keys, values, threads and class loaders that it no longer needs. */
class LeakTest extends CacheFixture {
  private static final String APPLICATION = "application";

  private final List<WeakReference<Object>> tracked = new ArrayList<>();

  @ParameterizedTest
  @MethodSource("modes")
  void leasesAndMarksGoWithTheirEntries(RefreshMode mode) {
    var objects = caches.create(byReference(mode).setColdKeyWait(ofNanos(1)));
    IntStream.range(0, 1_000).forEach(i -> objects.put(track(new Box(i)), track(new Object())));
    clock.moveTo(mode == BUSY_LOCK ? 110 : 80);

    IntStream.range(0, 2_000).forEach(i -> objects.get(track(new Box(i))));
    clock.moveTo(1_000);

    assertAllCollected();
  }

  @Test
  void failedLoadsAndMissesOfAbsentKeysLeaveNothing() {
    var objects = caches.create(byReference(RED));
    source.fails();

    for (int i = 0; i < 100; i++) {
      assertThatThrownBy(() -> objects.get(track(new Object()), key -> source.load(KEY)))
          .isInstanceOf(CacheLoaderException.class);
      objects.get(track(new Object()), key -> null);
      objects.remove(track(new Object()));
      objects.invoke(track(new Object()), (entry, none) -> entry.exists());
    }
    clock.moveTo(120);

    assertAllCollected();
  }

  @ParameterizedTest
  @ValueSource(strings = {"remove", "clear", "evict", "close"})
  void entriesThatLeaveEarlyAreNotKeptForTheirDeadline(String how) {
    var objects = caches.create(byReference(RED).setMaximumSize(100));
    IntStream.range(0, 100).forEach(i -> objects.put(track(new Box(i)), track(new Object())));

    switch (how) {
      case "remove" -> objects.removeAll();
      case "clear" -> objects.clear();
      case "close" -> objects.close();
      default -> IntStream.range(0, 100_000).forEach(i -> objects.get(i % 150, key -> OLD));
    }

    assertAllCollected();
    assertThat(objects.getName()).as("the cache is still reachable").isNotEmpty();
  }

  @Test
  void keysThatCollideAndThenChangeAreReclaimed() {
    var objects = caches.create(byReference(RED).setMaximumSize(500));
    for (int i = 0; i < 5_000; i++) {
      List<Integer> key = track(new ArrayList<>(List.of(i, -31 * i)));
      objects.put(key, OLD);
      key.add(i);
    }

    eventually(
        () -> {
          System.gc();
          assertThat(tracked.stream().filter(key -> key.get() != null).count())
              .isBetween(500L, 1_000L);
        });
    objects.clear();
    assertAllCollected();
  }

  @ParameterizedTest
  @ValueSource(strings = {"another hash", "no hash"})
  void entriesExpireWhateverBecomesOfTheirKeys(String change) {
    var objects = caches.create(byReference(RED));
    Object unhashable =
        new Object() {
          @Override
          public int hashCode() {
            throw new IllegalStateException("Detached");
          }
        };
    for (int i = 0; i < 1_000; i++) {
      List<Object> key = track(new ArrayList<>(List.of(i)));
      objects.put(key, track(new Object()));
      if (i % 2 == 0) {
        key.add(change.equals("no hash") ? unhashable : i);
      }
    }

    clock.moveTo(1_000);
    objects.cleanUp();

    assertThat(objects.estimatedSize()).isZero();
    assertAllCollected();
  }

  @Test
  void closingEverythingEndsTheThreadsAndFreesTheClassLoader() {

    useAndClose(track(new URLClassLoader(APPLICATION, new URL[0], getClass().getClassLoader())));

    eventually(() -> assertThat(threadsOfTheApplication()).isEmpty());
    assertAllCollected();
  }

  @Test
  void theJvmExitsThoughNothingWasClosed() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java, "-cp", System.getProperty("java.class.path"), Careless.class.getName())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(process.waitFor(2 * Await.PATIENCE_SECONDS, SECONDS)).isTrue();
      assertThat(process.getInputStream()).asString(UTF_8).endsWith(NEW);
    } finally {
      process.destroy();
    }
  }

  /** Starts every kind of thread that a cache has, and returns from {@code main}. */
  static final class Careless {
    public static void main(String[] arguments) {
      System.out.print(useEveryThread(new RedCachingProvider().getCacheManager()));
    }

    static String useEveryThread(CacheManager manager) {
      CompletableFuture<String> heard = new CompletableFuture<>();
      var configuration =
          new RedCacheConfiguration<String, String>()
              .setTimeToLive(ofHours(1))
              .setHardTimeout(ofHours(1))
              .setStatisticsEnabled(true)
              .setManagementEnabled(true)
              .addCacheEntryListenerConfiguration(
                  new Listener<String, String>(event -> heard.complete(event.getValue()))
                      .asynchronous());
      RedCache.of(manager.createCache("busy", configuration)).get(KEY, key -> NEW);
      return heard.join();
    }

    private Careless() {}
  }

  private void useAndClose(ClassLoader loader) {
    CacheManager manager = caches.provider().getCacheManager(null, loader);
    assertThat(Careless.useEveryThread(manager)).isEqualTo(NEW);
    assertThat(threadsOfTheApplication()).isNotEmpty();
    manager.close();
  }

  /** Other managers in this JVM start and end threads of their own at any time. */
  private static List<String> threadsOfTheApplication() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> isTheApplication(thread.getContextClassLoader()))
        .map(Thread::getName)
        .toList();
  }

  private static boolean isTheApplication(@Nullable ClassLoader loader) {
    return loader != null && APPLICATION.equals(loader.getName());
  }

  private RedCacheConfiguration<Object, Object> byReference(RefreshMode mode) {
    return new RedCacheConfiguration<>()
        .setStoreByValue(false)
        .setRefreshMode(mode)
        .setTimeToLive(ofSeconds(100))
        .setTimeSource(clock)
        .setRandomSource(() -> 0);
  }

  private <T> T track(T object) {
    tracked.add(new WeakReference<>(object));
    return object;
  }

  private void assertAllCollected() {
    eventually(
        () -> {
          System.gc();
          assertThat(tracked.stream().filter(reference -> reference.get() != null).count())
              .isZero();
        });
  }
}

package io.redcache.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntrySettings;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The snippets of the pages on getting started and on configuration. */
class GettingStartedTest {
  private CacheManager manager;

  @BeforeEach
  void open() {
    CachingProvider provider = Caching.getCachingProvider("io.redcache.RedCachingProvider");
    manager = provider.getCacheManager(URI.create("getting-started"), null);
  }

  @AfterEach
  void close() {
    manager.close();
  }

  @Test
  void theCacheLoadsForItsCallers() {
    Cache<String, String> cache =
        manager.createCache(
            "pages",
            new RedCacheConfiguration<String, String>()
                .setTypes(String.class, String.class)
                .setTimeToLive(Duration.ofMinutes(1))
                .setMaximumSize(10_000));

    RedCache<String, String> pages = RedCache.of(cache);
    String home = pages.get("/home", path -> render(path));
    Map<String, String> both = pages.getAll(Set.of("/home", "/help"), paths -> renderAll(paths));
    CompletableFuture<String> news = pages.getAsync("/news", path -> renderAsync(path));

    assertThat(home).isEqualTo("/HOME");
    assertThat(both).isEqualTo(Map.of("/home", "/HOME", "/help", "/HELP"));
    assertThat(news).isCompletedWithValue("/NEWS");
  }

  @Test
  void aTestDrivesARefreshWithoutSleeping() {
    AtomicLong nanos = new AtomicLong();
    Cache<String, String> cache =
        manager.createCache(
            "pages",
            new RedCacheConfiguration<String, String>()
                .setTimeToLive(Duration.ofSeconds(60))
                .setTimeSource(nanos::get)
                .setRandomSource(() -> 0.0)); // Every read in the window draws a miss.
    cache.put("/home", "old");

    nanos.addAndGet(Duration.ofSeconds(50).toNanos());

    assertThat(cache.get("/home")).isNull(); // This caller is the refresher,
    assertThat(cache.containsKey("/home")).isTrue(); // and the entry is still there.
  }

  @Test
  void oneCacheHoldsEntriesWithDifferentThresholds() {
    RedCacheConfiguration<String, String> configuration =
        new RedCacheConfiguration<String, String>()
            .setRefreshMode(RefreshMode.RED)
            .setTimeToLive(Duration.ofMinutes(10))
            .setEntryPolicy(
                (key, value) ->
                    EntrySettings.defaults().withDropThreshold(key.startsWith("login:") ? 1 : 0.5));
    AtomicLong nanos = new AtomicLong();
    Cache<String, String> cache =
        manager.createCache(
            "mixed", configuration.setTimeSource(nanos::get).setRandomSource(() -> 0.0));
    cache.putAll(Map.of("login:1", "token", "site", "settings"));

    nanos.addAndGet(Duration.ofMinutes(6).toNanos());

    assertThat(cache.getAll(Set.of("login:1", "site"))).containsOnlyKeys("login:1");
  }

  private static String render(String path) {
    return path.toUpperCase(Locale.ROOT);
  }

  private static Map<String, String> renderAll(Set<String> paths) {
    return paths.stream()
        .collect(Collectors.toMap(Function.identity(), GettingStartedTest::render));
  }

  private static CompletableFuture<String> renderAsync(String path) {
    return CompletableFuture.completedFuture(render(path));
  }
}

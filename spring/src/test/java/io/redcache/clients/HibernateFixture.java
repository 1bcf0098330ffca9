package io.redcache.clients;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.cache.CacheManager;
import org.hibernate.cache.internal.DefaultCacheKeysFactory;
import org.hibernate.cache.internal.SimpleCacheKeysFactory;
import org.hibernate.cache.jcache.internal.JCacheRegionFactory;
import org.junit.jupiter.api.AfterEach;

/** Hibernate on a local manager, with a lifetime of 100 s on an injected clock. */
abstract class HibernateFixture {
  static final String RESULTS = "default-query-results-region";
  static final String TIMESTAMPS = "default-update-timestamps-region";
  static final Class<Item.ReadWrite> READ_WRITE = Item.ReadWrite.class;

  /** Hibernate 7.4 ignores {@code hibernate.cache.keys_factory}, so a region factory is told. */
  enum Keys {
    WRAPPED,
    SIMPLE
  }

  private final AtomicLong nanos = new AtomicLong();
  CacheManager manager;
  Database database;

  @AfterEach
  void close() {
    if (database != null) {
      database.close();
    }
  }

  void start(String... settings) {
    startWithKeys(Keys.WRAPPED, settings);
  }

  /** Creates the regions only to give them the clock and a draw that always misses. */
  void startWithKeys(Keys keys, String... settings) {
    Properties properties = new Properties();
    properties.setProperty("redcache.defaults.ttl", "100s");
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      properties.setProperty("redcache." + pair[0], pair[1]);
    }
    manager = new RedCachingProvider().getCacheManager(null, null, properties);
    Stream.concat(
            Database.ENTITIES.stream().map(Class::getName),
            Stream.of(RESULTS, TIMESTAMPS, Account.ROWS, Account.IDS))
        .forEach(
            region ->
                manager.createCache(
                    region,
                    new RedCacheConfiguration<>()
                        .setTimeSource(nanos::get)
                        .setRandomSource(() -> 0)));
    database =
        new Database(
            Map.of(
                "hibernate.javax.cache.cache_manager",
                manager,
                "hibernate.cache.region.factory_class",
                new JCacheRegionFactory(
                    keys == Keys.SIMPLE
                        ? new SimpleCacheKeysFactory()
                        : new DefaultCacheKeysFactory())));
  }

  void advance(int seconds) {
    nanos.addAndGet(SECONDS.toNanos(seconds));
  }

  static void byOtherThreads(int count, Runnable work) {
    List<CompletableFuture<Void>> runs =
        Stream.generate(() -> CompletableFuture.runAsync(work, task -> new Thread(task).start()))
            .limit(count)
            .toList();
    runs.forEach(run -> run.orTimeout(60, SECONDS).join());
  }
}

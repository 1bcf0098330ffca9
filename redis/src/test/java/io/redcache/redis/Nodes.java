package io.redcache.redis;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import java.util.Deque;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.cache.CacheManager;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Managers that share only a server and a namespace, and whatever else a test must close. */
final class Nodes implements AfterEachCallback {
  static final String CACHE = "pages";
  static final String TIMEOUT = "redcache.redis.timeout";

  final String namespace = UUID.randomUUID().toString();
  private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

  /** Settings whose timeout no stall of the machine reaches, then keys and values in turn. */
  static Properties settings(String uri, String... more) {
    Properties settings = new Properties();
    settings.setProperty("redcache.redis.uri", uri);
    settings.setProperty(TIMEOUT, "60s");
    for (int i = 0; i < more.length; i += 2) {
      settings.setProperty(more[i], more[i + 1]);
    }
    return settings;
  }

  <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  CacheManager manager(String uri, String... more) {
    Properties settings = settings(uri, more);
    settings.putIfAbsent("redcache.namespace", namespace);
    return closing(new RedisRedCachingProvider()).getCacheManager(null, null, settings);
  }

  /** A new node's view of the one cache that most tests use. */
  RedCache<String, String> cache(String uri, String... more) {
    return cache(manager(uri, more), CACHE);
  }

  /** As {@link #cache}, with a near cache that only an invalidation empties. */
  RedCache<String, String> nearCached(String uri) {
    return cache(uri, "redcache.near-cache.caches", CACHE, "redcache.near-cache.max-age", "1h");
  }

  static RedCache<String, String> cache(CacheManager manager, String name) {
    return RedCache.of(
        manager.createCache(
            name,
            new RedCacheConfiguration<String, String>().setTypes(String.class, String.class)));
  }

  /** What the names of that cache's keys start with, on one server. */
  String prefix() {
    return "redcache:1:{" + namespace + ":" + CACHE + ":0}:";
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }
}

package io.redcache.redis;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.testing.Listener;
import java.util.Deque;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.processor.EntryProcessor;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Managers that share only a server and a namespace, and whatever else a test must close. */
final class Nodes implements AfterEachCallback {
  static final String CACHE = "pages";
  static final String TIMEOUT = "redcache.redis.timeout";

  /** Adds one to a number, which starts at zero. */
  static final EntryProcessor<String, String, Void> INCREMENT =
      (entry, arguments) -> {
        entry.setValue(
            Integer.toString(entry.exists() ? Integer.parseInt(entry.getValue()) + 1 : 1));
        return null;
      };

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

  /** Numbered keys with one value. */
  static Map<String, String> entries(int count, String value) {
    return IntStream.range(0, count).boxed().collect(Collectors.toMap(n -> "key-" + n, n -> value));
  }

  /** Registers a listener, and returns what it hears, as in {@code UPDATED a=2}. */
  static Queue<String> listenTo(Cache<String, String> cache) {
    Queue<String> heard = new ConcurrentLinkedQueue<>();
    cache.registerCacheEntryListener(
        new Listener<String, String>(
                event ->
                    heard.add(event.getEventType() + " " + event.getKey() + "=" + event.getValue()))
            .asynchronous());
    return heard;
  }
}

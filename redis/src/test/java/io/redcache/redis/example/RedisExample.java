package io.redcache.redis.example;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import java.time.Duration;
import java.util.Properties;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;

/**
 * A whole program on Redis, which the release check runs outside the checkout. It takes the URI.
 */
public final class RedisExample {
  private RedisExample() {}

  public static void main(String[] args) {
    Properties settings = new Properties();
    settings.setProperty("redcache.redis.uri", args[0]);
    try (CacheManager manager =
        Caching.getCachingProvider("io.redcache.redis.RedisRedCachingProvider")
            .getCacheManager(null, null, settings)) {
      Cache<String, String> pages =
          manager.createCache(
              "pages",
              new RedCacheConfiguration<String, String>().setTimeToLive(Duration.ofMinutes(1)));
      pages.clear();
      RedCache.of(pages).get("/home", path -> "The page at " + path);
      System.out.println(pages.get("/home"));
    }
  }
}

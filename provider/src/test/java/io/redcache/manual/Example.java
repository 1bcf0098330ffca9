package io.redcache.manual;

import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import java.time.Duration;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** The README's example, as a whole program. */
public final class Example {
  private Example() {}

  public static void main(String[] args) {
    CacheManager manager = Caching.getCachingProvider().getCacheManager();
    Cache<String, String> pages =
        manager.createCache(
            "pages",
            new RedCacheConfiguration<String, String>()
                .setTimeToLive(Duration.ofMinutes(1))
                .setProtection(Protection.FULL));

    String page = pages.get("/home"); // One caller misses. The others hit, or wait for its put.
    if (page == null) {
      page = render("/home");
      pages.put("/home", page);
    }

    System.out.println(pages.get("/home"));
  }

  private static String render(String path) {
    return "The page at " + path;
  }
}

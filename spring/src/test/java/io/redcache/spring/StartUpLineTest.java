package io.redcache.spring;

import static io.redcache.spring.Applications.starterWith;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;

class StartUpLineTest {
  static class Catalog {
    @Cacheable({"annotated", "timed"})
    public String find(long id) {
      return "";
    }
  }

  @Test
  void itNamesTheStoreAndEachCacheWithNoLifetime() {
    Log log = new Log();
    try (log;
        var context =
            starterWith(Catalog.class)
                .initializers(log)
                .run(
                    "--spring.cache.cache-names=listed,default-update-timestamps-region",
                    "--redcache.caches.timed.ttl=1m",
                    "--redcache.caches.logins.idle-timeout=1m")) {
      assertThat(log.lines())
          .containsOnlyOnce(
              "RedCache uses the local store. Caches with no lifetime: annotated, listed (set redcache.defaults.ttl)");
      assertThat(context.getBean(CacheManager.class).getCacheNames()).doesNotContain("annotated");
    }
  }

  @Test
  void aDefaultLifetimeReachesCachesThatAreNotYetOpen() {
    Log log = new Log();
    try (log;
        var unused =
            starterWith(Catalog.class).initializers(log).run("--redcache.defaults.ttl=1m")) {
      assertThat(log.lines())
          .contains("RedCache uses the local store. Caches with no lifetime: none");
    }
  }
}

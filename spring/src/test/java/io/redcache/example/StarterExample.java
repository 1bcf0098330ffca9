package io.redcache.example;

import io.redcache.RedCache;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** A whole application on the starter, which the release check runs outside the checkout. */
@Configuration
@EnableAutoConfiguration
public class StarterExample {
  /** Counts its calls. */
  public static class Pages {
    private int calls;

    @Cacheable("pages")
    public int render(String path) {
      return ++calls;
    }
  }

  @Bean
  Pages pages() {
    return new Pages();
  }

  public static void main(String[] args) {
    try (var application = SpringApplication.run(StarterExample.class, args)) {
      Pages pages = application.getBean(Pages.class);
      pages.render("/home");
      Object cache = application.getBean(CacheManager.class).getCache("pages").getNativeCache();
      System.out.println(
          "2 reads, "
              + pages.render("/home")
              + " call, on "
              + ((RedCache<?, ?>) cache).inspect().store());
    }
  }
}

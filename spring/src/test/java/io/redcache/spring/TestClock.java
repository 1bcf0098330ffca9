package io.redcache.spring;

import io.redcache.RedCacheConfiguration;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Gives an application's caches a clock that tests move, and a draw that always misses. */
@Configuration(proxyBeanMethods = false)
class TestClock {
  static final AtomicLong nanos = new AtomicLong();

  @Bean
  RedCacheConfiguration<Object, Object> cacheTemplate() {
    return new RedCacheConfiguration<>().setTimeSource(nanos::get).setRandomSource(() -> 0);
  }
}

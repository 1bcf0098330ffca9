package io.redcache.spring;

import static io.redcache.spring.Backend.answering;
import static io.redcache.spring.Backend.failing;
import static io.redcache.spring.Backend.join;
import static io.redcache.spring.TestClock.nanos;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.spring.Products.Sku;
import io.redcache.spring.Products.Style;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;

/** What settings from YAML and from the endpoint do to an application's calls. */
class SettingsInUseTest {
  private static ConfigurableApplicationContext context;

  @BeforeAll
  static void start() {
    context =
        Applications.starterWith(SharedApplication.Beans.class, Products.class, TestClock.class)
            .run("--spring.config.import=classpath:logins.yml");
  }

  @AfterAll
  static void stop() {
    context.close();
  }

  /** The test clock's draw would miss early on any read in a refresh window. */
  @Test
  void aLoginNeverReadsAsAbsentUntilItIsIdle() {
    Cache logins = context.getBean(CacheManager.class).getCache("logins");
    logins.put("token", "ada");

    for (int reads = 0; reads < 10; reads++) {
      nanos.addAndGet(SECONDS.toNanos(29));
      assertThat(logins.get("token", String.class)).isEqualTo("ada");
    }

    nanos.addAndGet(SECONDS.toNanos(31));
    assertThat(logins.get("token")).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void cachedMethodsFollowALiveChangeOfMode(Style style) {
    Products products = context.getBean(Products.class);
    Sku id = Sku.in(style.name());
    style.read(products, id, answering("first"));
    nanos.addAndGet(SECONDS.toNanos(95));
    assertThat(style.read(products, id, answering("early"))).isEqualTo("early");

    context.getBean(RedCacheEndpoint.class).reconfigure(id.cache(), "mode=busy-lock");
    products.put(id, answering("old"));
    nanos.addAndGet(SECONDS.toNanos(95));
    assertThat(style.read(products, id, answering("early"))).isEqualTo("old");

    nanos.addAndGet(SECONDS.toNanos(6));
    Backend slow = new Backend();
    var refresher = style.start(products, id, slow);
    assertThat(style.read(products, id, failing(new IllegalStateException()))).isEqualTo("old");
    slow.answer("new");
    assertThat(join(refresher)).isEqualTo("new");
  }
}

package io.redcache.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.spring.annotation.CacheEntry;
import io.redcache.spring.annotation.CacheEvictTagged;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.Cacheable;

/** The examples in the manual's page on Spring. */
class GuideTest {
  record Product(String tenant, long id, int price) {}

  static class Database {
    private int price = 10;

    Product find(String tenant, long id) {
      return new Product(tenant, id, price);
    }

    void raisePrices() {
      price++;
    }
  }

  static class Catalog {
    private final Database database = new Database();

    @Cacheable("products")
    @CacheEntry(ttl = "5m", tags = "'tenant:' + #p0")
    public Product product(String tenant, long id) {
      return database.find(tenant, id);
    }

    @CacheEvictTagged(cacheNames = "products", tags = "'tenant:' + #p0")
    public void raisePrices(String tenant) {
      database.raisePrices();
    }
  }

  @Test
  void aTenantsProductsAreEvictedTogether() {
    try (var context =
        Applications.starterWith(Catalog.class).run("--spring.config.import=classpath:guide.yml")) {
      Catalog catalog = context.getBean(Catalog.class);
      catalog.product("acme", 1);
      catalog.product("other", 1);

      catalog.raisePrices("acme");

      assertThat(catalog.product("acme", 1).price()).isEqualTo(11);
      assertThat(catalog.product("other", 1).price()).isEqualTo(10);
    }
  }
}

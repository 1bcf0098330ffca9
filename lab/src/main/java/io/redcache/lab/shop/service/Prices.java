package io.redcache.lab.shop.service;

import io.redcache.spring.annotation.CacheEntry;
import io.redcache.spring.annotation.CacheEvictTagged;
import java.util.Optional;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Each tenant's prices, in cents. A tag ties a cached price to its tenant. */
@Repository
@CacheConfig(cacheNames = "prices")
class Prices {
  private final JdbcClient database;

  Prices(JdbcClient database) {
    this.database = database;
  }

  @Cacheable(key = "{#tenant, #product}")
  @CacheEntry(tags = "'tenant:' + #tenant")
  public Optional<Integer> find(String tenant, String product) {
    return database
        .sql("select cents from price where tenant = ? and product = ?")
        .params(tenant, product)
        .query(Integer.class)
        .optional();
  }

  @CachePut(key = "{#tenant, #product}")
  @CacheEntry(tags = "'tenant:' + #tenant")
  public int set(String tenant, String product, int cents) {
    database.sql("merge into price values (?, ?, ?)").params(tenant, product, cents).update();
    return cents;
  }

  /** Changes rows whose keys it never learns, so it evicts by tag. */
  @CacheEvictTagged(tags = "'tenant:' + #tenant")
  public void discount(String tenant, int percent) {
    database
        .sql("update price set cents = cents * (100 - ?) / 100 where tenant = ?")
        .params(percent, tenant)
        .update();
  }
}

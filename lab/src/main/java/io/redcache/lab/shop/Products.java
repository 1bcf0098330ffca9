package io.redcache.lab.shop;

import org.springframework.cache.annotation.Cacheable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The shop's endpoints. Nothing here knows which cache is behind them. */
@RestController
class Products {
  private final SlowDatabase database;

  Products(SlowDatabase database) {
    this.database = database;
  }

  @GetMapping("/products/{id}")
  @Cacheable("products")
  public String product(@PathVariable("id") long id) throws InterruptedException {
    return database.find(id);
  }

  @GetMapping("/sync/products/{id}")
  @Cacheable(cacheNames = "products", sync = true)
  public String productInSync(@PathVariable("id") long id) throws InterruptedException {
    return database.find(id);
  }
}

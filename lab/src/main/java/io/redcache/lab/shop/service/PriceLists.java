package io.redcache.lab.shop.service;

import java.util.Map;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Changes many prices, or none. */
@Service
class PriceLists {
  private final Prices prices;

  PriceLists(Prices prices) {
    this.prices = prices;
  }

  /** With {@code redcache.transaction-aware}, the cache hears of the prices only at the commit. */
  @Transactional
  public void publish(String tenant, Map<String, Integer> centsByProduct) {
    centsByProduct.forEach((product, cents) -> prices.set(tenant, product, cents));
  }
}

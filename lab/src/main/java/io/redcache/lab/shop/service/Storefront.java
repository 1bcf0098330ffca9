package io.redcache.lab.shop.service;

import java.util.Map;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The service over HTTP. The header {@code Login} holds a token, which names the tenant. */
@RestController
class Storefront {
  private final Logins logins;
  private final Prices prices;
  private final PriceLists priceLists;

  Storefront(Logins logins, Prices prices, PriceLists priceLists) {
    this.logins = logins;
    this.prices = prices;
    this.priceLists = priceLists;
  }

  /** Lets anybody in. A real service checks who is asking first. */
  @PostMapping("/logins/{tenant}")
  String logIn(@PathVariable String tenant) {
    return logins.open(tenant).token();
  }

  @DeleteMapping("/logins")
  void logEveryoneOut(@RequestHeader String login) {
    logins.closeAll(tenantOf(login));
  }

  @GetMapping("/prices/{product}")
  ResponseEntity<Integer> price(@RequestHeader String login, @PathVariable String product) {
    return ResponseEntity.of(prices.find(tenantOf(login), product));
  }

  @PutMapping("/prices")
  void publish(@RequestHeader String login, @RequestBody Map<String, Integer> centsByProduct) {
    priceLists.publish(tenantOf(login), centsByProduct);
  }

  @PostMapping("/discounts/{percent}")
  void discount(@RequestHeader String login, @PathVariable int percent) {
    prices.discount(tenantOf(login), percent);
  }

  @ExceptionHandler(DataIntegrityViolationException.class)
  @ResponseStatus(HttpStatus.BAD_REQUEST)
  String refuse() {
    return "A price must be above zero.";
  }

  private String tenantOf(String token) {
    return logins
        .find(token)
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.UNAUTHORIZED))
        .tenant();
  }
}

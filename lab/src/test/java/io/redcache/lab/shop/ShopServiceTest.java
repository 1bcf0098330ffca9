package io.redcache.lab.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The service, used over HTTP. Each test has tenants of its own. */
class ShopServiceTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private static ShopServer shop;

  @BeforeAll
  static void open() {
    shop =
        new ShopServer(
            ShopServer.CacheProvider.REDCACHE,
            Duration.ofHours(1),
            new SlowDatabase(Duration.ZERO, Duration.ZERO));
  }

  @AfterAll
  static void close() {
    shop.close();
  }

  @Test
  void aDiscountEvictsOneTenantsPrices() throws Exception {
    String north = logIn("north");
    String south = logIn("south");
    assertThat(price(north, "tea")).isEqualTo("400");
    assertThat(price(south, "tea")).isEqualTo("500");
    long misses = priceMisses();

    send("POST", "/discounts/25", north, "");

    assertThat(price(north, "tea")).isEqualTo("300");
    assertThat(price(south, "tea")).isEqualTo("500");
    assertThat(priceMisses()).isEqualTo(misses + 1);
  }

  @Test
  void aPriceListThatIsRolledBackLeavesNoPriceCached() throws Exception {
    String login = logIn("east");
    send("PUT", "/prices", login, "{\"tea\": 100}");
    long misses = priceMisses();

    var refused = send("PUT", "/prices", login, "{\"tea\": 200, \"jam\": -1}");

    assertThat(refused.statusCode()).isEqualTo(400);
    assertThat(price(login, "tea")).isEqualTo("100");
    assertThat(priceMisses()).isEqualTo(misses);
  }

  @Test
  void oneTenantsLoginsEndTogether() throws Exception {
    String first = logIn("west");
    String second = logIn("west");
    String another = logIn("centre");

    send("DELETE", "/logins", first, "");

    assertThat(send("GET", "/prices/tea", second, "").statusCode()).isEqualTo(401);
    assertThat(send("GET", "/prices/tea", another, "").statusCode()).isEqualTo(404);
  }

  @Test
  void theEndpointShowsTheIdleTimeoutAndChangesALifetime() throws Exception {
    assertThat(actuator("/redcache/logins").at("/settings/idle-timeout/value").asString())
        .isEqualTo("30m");
    assertThat(actuator("/redcache/logins/" + logIn("south")).at("/phase").asString())
        .isEqualTo("FRESH");

    send("POST", "/actuator/redcache/products", "", "{\"settings\": \"ttl=5m\"}");

    assertThat(actuator("/redcache/products").at("/settings/ttl/value").asString()).isEqualTo("5m");
    assertThat(actuator("/health").at("/components/redcache/status").asString()).isEqualTo("UP");
  }

  private static String logIn(String tenant) throws Exception {
    return send("POST", "/logins/" + tenant, "", "").body();
  }

  private static String price(String login, String product) throws Exception {
    return send("GET", "/prices/" + product, login, "").body();
  }

  private static long priceMisses() throws Exception {
    return actuator("/redcache/prices").requiredAt("/counters/misses").asLong();
  }

  private static JsonNode actuator(String path) throws Exception {
    return JsonMapper.shared().readTree(send("GET", "/actuator" + path, "", "").body());
  }

  private static HttpResponse<String> send(String method, String path, String login, String json)
      throws Exception {
    return HTTP.send(
        HttpRequest.newBuilder(shop.page(path))
            .method(method, BodyPublishers.ofString(json))
            .header("Login", login)
            .header("Content-Type", "application/json")
            .timeout(Duration.ofMinutes(2))
            .build(),
        BodyHandlers.ofString());
  }
}

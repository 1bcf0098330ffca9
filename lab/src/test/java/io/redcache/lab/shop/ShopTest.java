package io.redcache.lab.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.lab.shop.ShopServer.CacheProvider;
import io.redcache.lab.shop.SlowDatabase.Counts;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShopTest {
  @ParameterizedTest
  @EnumSource
  void bothEndpointsAreCachedOnEachProvider(CacheProvider provider) throws Exception {
    SlowDatabase database = new SlowDatabase(Duration.ZERO, Duration.ZERO);
    Customers customers = new Customers(1, Duration.ZERO);
    try (ShopServer shop = new ShopServer(provider, Duration.ofHours(1), database)) {
      for (int round = 0; round < 2; round++) {
        assertThat(customers.get(shop.product(1, false))).isEqualTo("Product 1");
        assertThat(customers.get(shop.product(2, true))).isEqualTo("Product 2");
      }
    }
    assertThat(database.counts(System.nanoTime()).queries()).isEqualTo(2);
  }

  @Test
  void queriesAreOneRefreshUntilTheDatabaseFallsQuiet() {
    SlowDatabase database = new SlowDatabase(Duration.ZERO, Duration.ofNanos(10));
    database.begin(0);
    database.begin(50);
    database.end(60);
    database.end(70);
    database.begin(79);
    database.end(80);
    assertThat(database.counts(89)).isEqualTo(new Counts(3, 1, false));

    database.begin(90);
    database.end(95);
    assertThat(database.counts(105)).isEqualTo(new Counts(4, 2, true));
  }
}

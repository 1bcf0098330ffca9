package io.redcache.spring;

import static io.redcache.spring.Applications.starterWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.hazelcast.testing.Loopback;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.Cacheable;

/** Results that are not serializable, on the Jackson that this release of Boot manages. */
class JsonValuesTest {
  record Offer(String name, Instant until, Optional<Long> stock) {}

  static class Offers {
    @Cacheable(cacheNames = "offers", key = "#p0")
    public Object plain(UUID id, Supplier<Object> query) {
      return query.get();
    }
  }

  @Test
  void aHitHasTheClassesOfTheResult() {
    Offer offer = new Offer("tea", Instant.EPOCH, Optional.of(3L));
    try (var context =
        starterWith(Offers.class)
            .run(
                "--redcache.cluster.name=" + Loopback.shared().name(),
                "--redcache.cluster.addresses=" + Loopback.shared().addresses(),
                "--redcache.cluster.timeout=1m",
                "--redcache.caches.offers.codec=json",
                "--redcache.codec.json.packages=io.redcache.spring")) {
      Offers offers = context.getBean(Offers.class);
      for (Object result : Arrays.asList(offer, List.of(offer), Map.of(1L, offer), null)) {
        UUID id = UUID.randomUUID();
        offers.plain(id, () -> result);

        assertThat(offers.plain(id, () -> "a second query")).isEqualTo(result);
      }
    }
  }
}

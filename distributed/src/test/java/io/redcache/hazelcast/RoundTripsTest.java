package io.redcache.hazelcast;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.hazelcast.testing.Heard;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Tap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import javax.cache.expiry.AccessedExpiryPolicy;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The requests behind the manual's table of round trips. */
class RoundTripsTest {
  @RegisterExtension final Nodes nodes = new Nodes();

  private final AtomicLong now = new AtomicLong();
  private final ThreadLocal<List<String>> requests = ThreadLocal.withInitial(ArrayList::new);
  private final SoftAssertions softly = new SoftAssertions();

  @AfterEach
  void report() {
    softly.assertAll();
  }

  @Test
  void plainOperations() {
    RedCache<String, String> cache = open(false);

    expect(1, "put", () -> cache.put("k", "v"));
    expect(1, "get", () -> cache.get("k"));
    expect(1, "miss", () -> cache.get("absent"));
    expect(1, "containsKey", () -> cache.containsKey("k"));
    expect(3, "putAll", () -> cache.putAll(Map.of("a", "v", "b", "v", "c", "v")));
    expect(1, "getAll", () -> cache.getAll(Set.of("a", "b", "c")));
    expect(5, "iteration", () -> cache.forEach(entry -> assertThat(entry.getValue()).isNotNull()));
    expect(4, "getAndPut", () -> cache.getAndPut("k", "v"));
    expect(4, "replace", () -> cache.replace("k", "v"));
    expect(4, "putIfAbsent", () -> cache.putIfAbsent("new", "v"));
    expect(3, "putIfAbsent that fails", () -> cache.putIfAbsent("k", "v"));
    expect(3, "invoke that reads", () -> cache.invoke("k", (entry, arguments) -> entry.getValue()));
    expect(5, "remove", () -> cache.remove("k"));
    expect(4, "remove of nothing", () -> cache.remove("k"));
    expect(6, "clear", cache::clear);
    Heard.on(cache);
    expect(4, "put with a listener", () -> cache.put("k", "v"));
  }

  @Test
  void refreshes() {
    RedCache<String, String> cache = open(false);
    RedCache<String, String> other = open(false);
    expect(9, "cold load", () -> cache.get("k", key -> "v"));
    now.addAndGet(Duration.ofSeconds(90).toNanos());
    expect(9, "refreshing load", () -> cache.get("k", key -> "v"));
    now.addAndGet(Duration.ofSeconds(90).toNanos());
    expect(4, "early miss", () -> cache.get("k"));
    expect(2, "hit behind a lease", () -> other.get("k"));
    expect(5, "the refresher's put", () -> cache.put("k", "v"));
  }

  @Test
  void anIdleTimeout() {
    RedCache<String, String> cache = open(true);
    cache.put("k", "v");
    now.addAndGet(Duration.ofSeconds(1).toNanos());
    expect(5, "get", () -> cache.get("k"));
  }

  private void expect(int roundTrips, String name, Runnable operation) {
    requests.get().clear();
    operation.run();
    requests.get().remove("deleteAsync"); // Nobody waits for it.
    softly.assertThat(List.copyOf(requests.get())).as(name).hasSize(roundTrips);
  }

  private RedCache<String, String> open(boolean idle) {
    var configuration =
        Nodes.strings()
            .setTimeToLive(Duration.ofSeconds(100))
            .setTimeSource(now::get)
            .setRandomSource(() -> 0);
    if (idle) {
      configuration.setExpiryPolicyFactory(
          AccessedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_DAY));
    }
    return nodes.cache(Tap.onMember(request -> requests.get().add(request)), configuration);
  }
}

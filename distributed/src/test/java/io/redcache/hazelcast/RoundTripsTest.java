package io.redcache.hazelcast;

import static javax.cache.expiry.Duration.ONE_DAY;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.hazelcast.testing.Heard;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Tap;
import io.redcache.hazelcast.testing.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The requests behind the manual's table of round trips: with entry processors, then without. */
@ParameterizedClass(name = "on stock members: {0}")
@ValueSource(booleans = {false, true})
class RoundTripsTest {
  private static final Set<String> KEYS = Set.of("a", "b", "c");
  private static final Map<String, String> ENTRIES = Map.of("a", "v", "b", "v", "c", "v");

  @RegisterExtension final Nodes nodes = new Nodes();
  private final boolean stock;
  private final AtomicLong now = new AtomicLong();
  private final ThreadLocal<List<String>> requests = ThreadLocal.withInitial(ArrayList::new);
  private final SoftAssertions softly = new SoftAssertions();

  /** Keeps ticks from doing part of the work that is being counted. */
  private final ReentrantLock counting = new ReentrantLock();

  RoundTripsTest(boolean stock) {
    this.stock = stock;
  }

  @AfterEach
  void report() {
    softly.assertAll();
  }

  @Test
  void plainOperations() {
    RedCache<String, String> cache = open(configuration -> configuration);

    expect(1, 1, "put", () -> cache.put("k", "v"));
    expect(1, 1, "get", () -> cache.get("k"));
    expect(1, 1, "miss", () -> cache.get("absent"));
    expect(1, 1, "containsKey", () -> cache.containsKey("k"));
    expect(1, 3, "putAll", () -> cache.putAll(ENTRIES));
    expect(1, 1, "getAll", () -> cache.getAll(KEYS));
    expect(
        5, 5, "iteration", () -> cache.forEach(entry -> assertThat(entry.getValue()).isNotNull()));
    expect(2, 4, "getAndPut", () -> cache.getAndPut("k", "v"));
    expect(1, 4, "replace", () -> cache.replace("k", "v"));
    expect(1, 4, "replace of a value", () -> cache.replace("k", "v", "w"));
    expect(1, 4, "putIfAbsent", () -> cache.putIfAbsent("new", "v"));
    expect(1, 3, "putIfAbsent that fails", () -> cache.putIfAbsent("k", "v"));
    expect(
        3, 3, "invoke that reads", () -> cache.invoke("k", (entry, arguments) -> entry.getValue()));
    expect(
        4,
        4,
        "invoke that writes",
        () ->
            cache.invoke(
                "k",
                (entry, arguments) -> {
                  entry.setValue("x");
                  return null;
                }));
    expect(1, 5, "remove", () -> cache.remove("k"));
    expect(1, 4, "remove of nothing", () -> cache.remove("k"));
    expect(1, 15, "removeAll of keys", () -> cache.removeAll(KEYS));
    cache.putAll(ENTRIES);
    expect(5, 11, "removeAll", cache::removeAll);
    expect(6, 6, "clear", cache::clear);

    Heard.on(cache);
    expect(4, 4, "put with a listener", () -> cache.put("k", "v"));
  }

  @Test
  void aPutThatKeepsTheLifetime() {
    RedCache<String, String> cache =
        open(
            configuration ->
                Nodes.strings().setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(ONE_DAY)));
    cache.put("k", "v");

    expect(1, 4, "put", () -> cache.put("k", "w"));
  }

  @Test
  void refreshes() {
    RedCache<String, String> cache = open(configuration -> configuration);
    RedCache<String, String> other = open(configuration -> configuration);

    expect(3, 8, "cold load", () -> cache.get("k", key -> "v"));
    expect(3, 22, "cold bulk load", () -> cache.getAll(KEYS, keys -> ENTRIES));
    settle();
    now.addAndGet(Duration.ofSeconds(90).toNanos());
    expect(4, 9, "refreshing load", () -> cache.get("k", key -> "v"));
    settle();
    now.addAndGet(Duration.ofSeconds(90).toNanos());
    expect(3, 4, "early miss", () -> cache.get("k"));
    expect(2, 2, "hit behind a lease", () -> other.get("k"));
    expect(1, 5, "the refresher's put", () -> cache.put("k", "v"));
  }

  @Test
  void anIdleTimeout() {
    RedCache<String, String> cache =
        open(
            configuration ->
                configuration.setExpiryPolicyFactory(AccessedExpiryPolicy.factoryOf(ONE_DAY)));
    cache.put("k", "v");

    now.addAndGet(Duration.ofSeconds(1).toNanos());
    expect(1, 1, "get soon after the last", () -> cache.get("k"));
    nodes.map("redcache").clear();
    cache.put("other", "v");
    now.addAndGet(Duration.ofHours(12).toNanos());
    expect(2, 5, "get long after the last", () -> cache.get("other"));
  }

  private void note(String request) {
    counting.lock();
    try {
      requests.get().add(request);
    } finally {
      counting.unlock();
    }
  }

  private void settle() {
    Waits.eventually(() -> assertThat(nodes.map("redcache-leases").size()).isZero());
  }

  private void expect(int withProcessors, int onStock, String name, Runnable operation) {
    requests.get().clear();
    long began = System.nanoTime();
    counting.lock();
    try {
      operation.run();
    } finally {
      counting.unlock();
    }
    Waits.assumeNoStallSince(began);
    requests.get().removeIf("deleteAsync"::equals); // Nobody waits for it.
    softly
        .assertThat(List.copyOf(requests.get()))
        .as(name)
        .hasSize(stock ? onStock : withProcessors);
  }

  private RedCache<String, String> open(
      UnaryOperator<RedCacheConfiguration<String, String>> change) {
    var configuration =
        Nodes.strings()
            .setTimeToLive(Duration.ofSeconds(100))
            .setTimeSource(now::get)
            .setRandomSource(() -> 0);
    return nodes.cache(
        Tap.on(Loopback.sharedMember(), stock, this::note), change.apply(configuration));
  }
}

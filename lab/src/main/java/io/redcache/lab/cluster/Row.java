package io.redcache.lab.cluster;

import static javax.cache.expiry.Duration.ONE_HOUR;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;

/**
 * A row of the comparison, with the least ratio to Hazelcast's JCache on each kind of member. On
 * stock members that is the ratio of release 1.0.0.
 */
enum Row {
  GET("get", 1, 1),
  GET_ALL("getAll of 100", 1, 1),
  PUT("put, lifetime restarts", 0.9, 0.9),
  PUT_CREATED("put, CreatedExpiryPolicy", 0.7, 0.27),
  GET_IDLE("get, idle timeout", 0.7, 0.22),
  REPLACE("replace(k, old, new)", 0.7, 0.43),
  ADD_REMOVE("putIfAbsent, remove", 0.5, 0.32),
  INVOKE("invoke", 0.2, 0.2),
  LOAD("read-through get, cold", 0.2, 0.12),
  PUT_ALL("putAll of 100", 0.3, 0.02),
  REMOVE_ALL("removeAll of 100, putAll", 0.2, 0.01),
  LOAD_ALL("read-through getAll of 100, cold", 0.15, 0.01);

  static final String VALUE = "v".repeat(100);

  private static final int BULK = Turns.KEYS_PER_THREAD;

  private final String title;
  private final double withOurJars;
  private final double onStock;

  Row(String title, double withOurJars, double onStock) {
    this.title = title;
    this.withOurJars = withOurJars;
    this.onStock = onStock;
  }

  String title() {
    return title;
  }

  double target(Members.Kind kind) {
    return kind == Members.Kind.STOCK ? onStock : withOurJars;
  }

  MutableConfiguration<String, String> configuration() {
    MutableConfiguration<String, String> plain = Clients.living(Duration.ofHours(1));
    return switch (this) {
      case PUT_CREATED -> plain.setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(ONE_HOUR));
      case GET_IDLE -> plain.setExpiryPolicyFactory(AccessedExpiryPolicy.factoryOf(ONE_HOUR));
      case LOAD, LOAD_ALL ->
          plain
              .setReadThrough(true)
              .setCacheLoaderFactory(FactoryBuilder.factoryOf(new OnMembers.Loader(VALUE)));
      default -> plain;
    };
  }

  /** Fills a cache, and returns one call on it. The call checks its own result. */
  IntConsumer on(Cache<String, String> cache, int threads) {
    List<String> keys = IntStream.range(0, threads * BULK).mapToObj(n -> "key-" + n).toList();
    List<Map<String, String>> batches =
        IntStream.range(0, threads)
            .mapToObj(thread -> entries(keys.subList(thread * BULK, (thread + 1) * BULK).stream()))
            .toList();
    if (this != ADD_REMOVE) {
      batches.forEach(cache::putAll);
    }
    AtomicLong cold = new AtomicLong();
    OnMembers.Rewrite rewrite = new OnMembers.Rewrite();
    return switch (this) {
      case GET, GET_IDLE -> n -> check(VALUE.equals(cache.get(keys.get(n))));
      case GET_ALL -> n -> check(cache.getAll(batches.get(n / BULK).keySet()).size() == BULK);
      case PUT, PUT_CREATED -> n -> cache.put(keys.get(n), VALUE);
      case REPLACE -> n -> check(cache.replace(keys.get(n), VALUE, VALUE));
      case ADD_REMOVE ->
          n -> check(cache.putIfAbsent(keys.get(n), VALUE) && cache.remove(keys.get(n)));
      case INVOKE -> n -> check(cache.invoke(keys.get(n), rewrite));
      case LOAD -> n -> check(VALUE.equals(cache.get("cold-" + cold.incrementAndGet())));
      case PUT_ALL -> n -> cache.putAll(batches.get(n / BULK));
      case REMOVE_ALL ->
          n -> {
            cache.removeAll(batches.get(n / BULK).keySet());
            cache.putAll(batches.get(n / BULK));
          };
      case LOAD_ALL ->
          n ->
              check(
                  cache
                          .getAll(
                              entries(
                                      Stream.generate(() -> "cold-" + cold.incrementAndGet())
                                          .limit(BULK))
                                  .keySet())
                          .size()
                      == BULK);
    };
  }

  static Map<String, String> entries(Stream<String> keys) {
    return keys.collect(Collectors.toMap(key -> key, key -> VALUE));
  }

  static void check(boolean holds) {
    if (!holds) {
      throw new IllegalStateException("An operation did not have the result that it should");
    }
  }
}

package io.redcache.hazelcast;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.grid.jcache.Bucket4jJCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RateLimiterTest {
  private static final int LIMIT = 20;

  @RegisterExtension final Nodes nodes = new Nodes();

  @ParameterizedTest
  @EnumSource
  void bucket4jAdmitsExactlyItsLimitAcrossNodes(RefreshMode mode) {
    AtomicLong now = new AtomicLong();
    RedCacheConfiguration<String, byte[]> configuration =
        Nodes.configuration(String.class, byte[].class)
            .setRefreshMode(mode)
            .setTimeToLive(Duration.ofSeconds(100))
            .setTimeSource(now::get)
            .setRandomSource(() -> 0.001);
    BucketConfiguration limit =
        BucketConfiguration.builder()
            .addLimit(rule -> rule.capacity(LIMIT).refillIntervally(LIMIT, Duration.ofDays(1)))
            .build();
    List<Bucket> buckets =
        Stream.of(nodes.onMember(configuration), nodes.onClient(configuration))
            .<Bucket>map(
                cache ->
                    Bucket4jJCache.entryProcessorBasedBuilder(cache)
                        .build()
                        .getProxy("user", () -> limit))
            .toList();
    AtomicInteger admitted = new AtomicInteger();

    // Each round begins deep in the window, where a get would miss early.
    for (int round = 0; round < 5; round++) {
      Waits.together(8, n -> admitted.addAndGet(buckets.get(n % 2).tryConsume(1) ? 1 : 0));
      now.addAndGet(Duration.ofSeconds(round < 3 ? 99 : 0).toNanos());
    }

    assertThat(admitted).hasValue(LIMIT);
  }
}

package io.redcache.local;

import static io.redcache.RefreshMode.OFF;
import static io.redcache.testing.Operation.INVOKE_REMOVE;
import static io.redcache.testing.Operation.REMOVE_ALL;
import static io.redcache.testing.Values.OLD;
import static javax.cache.event.EventType.EXPIRED;
import static net.jqwik.api.EdgeCasesMode.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import io.redcache.contract.model.Step;
import io.redcache.testing.Listener;
import io.redcache.testing.Policy;
import io.redcache.testing.Source;
import io.redcache.testing.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.TreeMap;
import javax.cache.Cache;
import javax.cache.spi.CachingProvider;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;
import org.jsr107.ri.spi.RICachingProvider;

/**
 * In {@code OFF}, random histories give the results, events and writes that the reference
 * implementation gives. Its clock cannot be replaced, so lifetimes here are zero or eternal.
 */
class ReferenceImplementationTest {
  @Provide
  Arbitrary<List<Step>> histories() {
    return Step.histories();
  }

  @Property(tries = 200, edgeCases = NONE)
  void offBehavesAsTheReferenceImplementationDoes(
      @ForAll("histories") List<Step> history,
      @ForAll boolean readThrough,
      @ForAll boolean readsExpire) {
    try (var ours = new RedCachingProvider();
        var reference = new RICachingProvider()) {
      assertThat(transcript(ours, history, readThrough, readsExpire))
          .containsExactlyElementsOf(transcript(reference, history, readThrough, readsExpire));
    }
  }

  private static List<String> transcript(
      CachingProvider provider, List<Step> history, boolean readThrough, boolean readsExpire) {
    List<String> transcript = new ArrayList<>();
    Source source = new Source();
    Writer writer = new Writer();
    var policy =
        new Policy(
            () -> javax.cache.expiry.Duration.ETERNAL,
            () -> readsExpire ? Policy.seconds(0) : null,
            () -> null);
    var listener =
        new Listener<String, String>(
            event -> {
              // When an entry is reclaimed is left open. The reference also reports that a
              // processor removed an entry that was not there, which the specification does not.
              if (event.getEventType() != EXPIRED && event.getValue() != null) {
                transcript.add(
                    event.getEventType() + " " + event.getKey() + " " + event.getValue());
              }
            });
    var configuration =
        writer
            .behind(new RedCacheConfiguration<>())
            .setRefreshMode(OFF)
            .setExpiryPolicyFactory(policy.factory())
            .setReadThrough(readThrough)
            .setCacheLoaderFactory(() -> source)
            .addCacheEntryListenerConfiguration(listener.synchronous());
    Cache<String, String> cache = provider.getCacheManager().createCache("compared", configuration);

    for (Step step : history) {
      if (readsExpire && removesExpiredEntriesInTheReference(step)) {
        continue;
      }
      int start = transcript.size();
      Object result = take(step, cache);
      transcript.subList(start, transcript.size()).sort(null); // So is the order of keys.
      transcript.add(
          "%s gave %s, with %d loads and records %s"
              .formatted(step, result, source.loads(), new TreeMap<>(writer.records())));
    }
    return transcript;
  }

  /** There these two treat an expired entry as present until something else has reclaimed it. */
  private static boolean removesExpiredEntriesInTheReference(Step step) {
    return step instanceof Step.Apply apply
        && (apply.operation() == INVOKE_REMOVE || apply.operation() == REMOVE_ALL);
  }

  private static @Nullable Object take(Step step, Cache<String, String> cache) {
    if (step instanceof Step.Get get) {
      return get.bulk()
          ? new TreeMap<>(cache.getAll(new HashSet<>(Step.KEYS)))
          : cache.get(get.key());
    } else if (step instanceof Step.Apply apply) {
      return apply.operation().on(cache, apply.key());
    } else if (step instanceof Step.PutOld put) {
      return cache.getAndPut(put.key(), OLD);
    }
    return Step.KEYS.stream().filter(cache::containsKey).toList();
  }
}

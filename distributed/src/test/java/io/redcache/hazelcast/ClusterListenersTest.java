package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.hazelcast.testing.Heard;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.expiry.AccessedExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One key's events come in order, so a last write shows that nothing else is on its way. */
class ClusterListenersTest {
  @RegisterExtension final Nodes nodes = new Nodes();

  private final AtomicLong now = new AtomicLong();

  @Test
  void everyNodeHearsEachChangeOnceWhoeverMadeIt() {
    Cache<String, String> member = nodes.onMember(strings());
    Cache<String, String> client = nodes.onClient(strings());
    Cache<String, String> deaf = nodes.onMember(strings());
    List<List<String>> heard = List.of(Heard.on(member), Heard.on(client));
    List<Runnable> changes =
        List.of(
            () -> deaf.put("k", "a"),
            () -> deaf.put("k", "b"),
            () -> member.remove("k"),
            () -> client.put("k", "c"),
            () -> deaf.remove("k"),
            () -> member.put("k", "d"),
            () -> client.remove("k"),
            () -> deaf.put("k", "e"));

    for (int i = 0; i < changes.size(); i++) {
      changes.get(i).run();
      int count = i + 1; // A node hears its own change at once, which could overtake another's.
      eventually(() -> assertThat(heard).allMatch(lines -> lines.size() >= count));
    }

    assertThat(heard)
        .containsOnly(
            List.of(
                "CREATED k a",
                "UPDATED k a>b",
                "REMOVED k b",
                "CREATED k c",
                "REMOVED k c",
                "CREATED k d",
                "REMOVED k d",
                "CREATED k e"));
  }

  @Test
  void everyNodeHearsOnceOfAnExpiryThatNobodyRead() {
    RedCacheConfiguration<String, String> brief = strings().setTimeToLive(Duration.ofMillis(200));
    List<List<String>> heard =
        List.of(Heard.on(nodes.onMember(brief)), Heard.on(nodes.onClient(brief)));
    Cache<String, String> writer = nodes.onMember(brief);
    List<String> keys = IntStream.range(0, 20).mapToObj(n -> "k" + n).toList();

    keys.forEach(key -> writer.put(key, "v"));
    eventually(() -> assertThat(heard).allMatch(lines -> lines.size() >= 2 * keys.size()));
    Cache<String, String> eternal = nodes.onMember(strings());
    keys.forEach(key -> eternal.put(key, "last"));
    eventually(() -> assertThat(heard).allMatch(lines -> lines.size() >= 3 * keys.size()));

    for (List<String> lines : heard) {
      assertThat(lines).hasSize(3 * keys.size());
      keys.forEach(key -> assertThat(lines).containsOnlyOnce("EXPIRED " + key + " v"));
    }
  }

  @Test
  void whileWritesRemovalsAndExpiriesRaceEveryValueIsHeardToComeAndGoOnce() {
    RedCacheConfiguration<String, String> brief = strings().setTimeToLive(Duration.ofMillis(3));
    List<Cache<String, String>> caches =
        List.of(nodes.onMember(brief), nodes.onClient(brief), nodes.onMember(brief));
    List<List<String>> heard = List.of(Heard.on(caches.get(0)), Heard.on(caches.get(1)));
    Queue<String> written = new ConcurrentLinkedQueue<>();

    Waits.together(
        6,
        thread -> {
          Cache<String, String> cache = caches.get(thread % caches.size());
          Random random = new Random(thread);
          for (int i = 0; i < 200; i++) {
            String key = "k" + random.nextInt(8);
            switch (random.nextInt(4)) {
              case 0 -> cache.get(key);
              case 1 -> cache.remove(key);
              default -> {
                cache.put(key, thread + "-" + i);
                written.add(thread + "-" + i);
              }
            }
          }
        });

    for (List<String> lines : heard) {
      eventually(
          () -> {
            assertThat(values(lines, "(?:CREATED \\S+ |UPDATED .*>)(.*)"))
                .isEqualTo(written.stream().sorted().toList());
            assertThat(values(lines, "(?:UPDATED|REMOVED|EXPIRED) \\S+ ([^>]*).*"))
                .isEqualTo(written.stream().sorted().toList());
          });
    }
  }

  @Test
  void aNewListenerHearsTheExpiryOfAnEntryThatWasThereBefore() {
    Cache<String, String> writer = nodes.onMember(onInjectedClock());
    writer.put("k", "v");
    writer.close();
    RedCache<String, String> listening = nodes.onClient(onInjectedClock());
    List<String> heard = Heard.on(listening);

    now.addAndGet(Duration.ofMinutes(2).toNanos());
    listening.cleanUp();

    eventually(() -> assertThat(heard).containsExactly("EXPIRED k v"));
  }

  @Test
  void overwritingAnExpiredEntryIsAnExpiryAndACreationElsewhere() {
    Cache<String, String> writer =
        nodes.onMember(onInjectedClock().setMaxStale(Duration.ofHours(1)));
    List<String> heard = Heard.on(nodes.onClient(onInjectedClock()));
    writer.put("k", "old");

    now.addAndGet(Duration.ofMinutes(2).toNanos());
    writer.put("k", "new");

    eventually(
        () -> assertThat(heard).containsExactly("CREATED k old", "EXPIRED k old", "CREATED k new"));
  }

  @Test
  void nobodyHearsOfAnAccessOrOfClear() {
    RedCacheConfiguration<String, String> idle =
        strings()
            .setExpiryPolicyFactory(
                AccessedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_DAY));
    Cache<String, String> writer = nodes.onMember(idle);
    List<String> heard = Heard.on(nodes.onClient(idle));

    writer.put("k", "a");
    writer.get("k");
    writer.clear();
    writer.put("k", "b");

    eventually(() -> assertThat(heard).containsExactly("CREATED k a", "CREATED k b"));
  }

  /**
   * Hazelcast's clear skips the entries whose TTL has passed, and reports them when it meets them.
   */
  @Test
  void aDestroyedCachesEntriesDoNotExpireInTheNextOfItsName() {
    Cache<String, String> old = nodes.onMember(strings().setTimeToLive(Duration.ofMillis(1)));
    List<String> keys = IntStream.range(0, 200).mapToObj(n -> "k" + n).toList();
    keys.forEach(key -> old.put(key, "old"));
    Waits.pause(Duration.ofMillis(3_200));
    old.getCacheManager().destroyCache(Nodes.CACHE);
    List<String> heard = Heard.on(nodes.onMember(strings()));
    Cache<String, String> writer = nodes.onMember(strings());

    keys.forEach(writer::get);
    keys.forEach(key -> writer.put(key, "new"));

    eventually(() -> assertThat(values(heard, "CREATED (.*)")).hasSameSizeAs(keys));
    assertThat(heard).hasSameSizeAs(keys);
  }

  private static List<String> values(List<String> lines, String pattern) {
    return lines.stream()
        .map(Pattern.compile(pattern)::matcher)
        .filter(Matcher::matches)
        .map(line -> line.group(1))
        .sorted()
        .toList();
  }

  private RedCacheConfiguration<String, String> onInjectedClock() {
    return strings().setTimeToLive(Duration.ofMinutes(1)).setTimeSource(now::get);
  }
}

package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.map.IMap;
import io.redcache.RedCacheConfiguration;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.cache.Cache;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NearCacheTest {
  @RegisterExtension final Nodes nodes = new Nodes();

  private final AtomicLong now = new AtomicLong();
  private final RedCacheConfiguration<String, String> configuration =
      Nodes.strings()
          .setTimeToLive(Duration.ofSeconds(100))
          .setDropThreshold(1)
          .setTimeSource(now::get);

  private Cache<String, String> near;
  private Cache<String, String> far;

  @BeforeEach
  void open() {
    far = nodes.onMember(configuration);
    far.put("k", "old");
    near =
        nodes.onMember(
            configuration,
            "redcache.near-cache.caches",
            "products , " + Nodes.CACHE,
            "redcache.near-cache.max-age",
            "2s",
            "redcache.near-cache.max-size",
            "10");
  }

  @Test
  void aCopyIsServedUpToItsMaximumAgeAndNoLongerEvenIfNoEventComes() {
    assertThat(near.get("k")).isEqualTo("old");
    changeUnheard("new");

    now.set(Duration.ofSeconds(2).toNanos() - 1);
    assertThat(near.get("k")).isEqualTo("old");
    assertThat(near.getAll(Set.of("k"))).isEqualTo(Map.of("k", "old"));
    now.incrementAndGet();
    assertThat(near.get("k")).isEqualTo("new");
  }

  @Test
  void aCacheThatIsNotListedKeepsNoCopy() {
    far.get("k");
    changeUnheard("new");

    assertThat(far.get("k")).isEqualTo("new");
  }

  @Test
  void conditionalOperationsNeverUseACopy() {
    near.get("k");
    changeUnheard("new");

    assertThat(near.replace("k", "old", "lost update")).isFalse();
    assertThat(near.<String>invoke("k", (entry, arguments) -> entry.getValue())).isEqualTo("new");
  }

  @Test
  void aCopyThatHasExpiredIsNotAMissWhileTheClusterHasANewerEntry() {
    now.set(Duration.ofSeconds(99).toNanos());
    near.get("k");
    changeUnheard("new");

    now.set(Duration.ofSeconds(100).toNanos());
    assertThat(near.get("k")).isEqualTo("new");
  }

  @Test
  void otherNodesChangesDropACopyLongBeforeItAges() {
    near.get("k");
    far.put("k", "new");
    eventually(() -> assertThat(near.get("k")).isEqualTo("new"));
    far.remove("k");
    eventually(() -> assertThat(near.get("k")).isNull());
    far.put("k", "again");
    assertThat(near.get("k")).isEqualTo("again");
    far.clear();
    eventually(() -> assertThat(near.get("k")).isNull());
  }

  @Test
  void aNodeReadsItsOwnWritesWhileOtherThreadsFillTheNearCache() {
    AtomicBoolean writing = new AtomicBoolean(true);
    Waits.together(
        3,
        thread -> {
          while (thread > 0 && writing.get()) {
            near.get("k");
          }
          try {
            for (int i = 0; thread == 0 && i < 300; i++) {
              near.put("k", "v" + i);
              assertThat(near.get("k")).isEqualTo("v" + i);
            }
          } finally {
            writing.set(false);
          }
        });
  }

  @Test
  void onlyAsManyCopiesAreKeptAsAsked() {
    IntStream.range(0, 50).forEach(n -> far.put("k" + n, "v"));
    IntStream.range(0, 50).forEach(n -> near.get("k" + n));
    long before = entries().getLocalMapStats().getGetOperationCount();

    IntStream.range(0, 50).forEach(n -> near.get("k" + n));

    assertThat(entries().getLocalMapStats().getGetOperationCount() - before).isEqualTo(40);
  }

  /** Destroying a Hazelcast map unsubscribes its listeners without a word. */
  private void changeUnheard(String value) {
    entries().destroy();
    far.put("k", value);
  }

  private IMap<?, ?> entries() {
    return Loopback.sharedMember().getMap("redcache:" + nodes.namespace() + ":" + Nodes.CACHE);
  }
}

package io.redcache.remote.testing;

import static io.redcache.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntrySettings;
import io.redcache.RedCache;
import io.redcache.internal.store.TagLog;
import io.redcache.testing.Call;
import io.redcache.testing.Operation;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Removal by tag between two nodes, on a server that a subclass may share with other tests. */
public abstract class SharedTagsSuite extends TwoNodes {
  private static final EntrySettings RED = EntrySettings.defaults().withTags("red");
  private static final EntrySettings BLUE = EntrySettings.defaults().withTags("blue");

  @Test
  final void aRemovalHoldsAtOnceForAnotherNodesExactOperations() {
    RedCache<String, String> here = cacheOn(node());
    RedCache<String, String> there = cacheOn(node());
    here.putAll(Map.of("a", "v", "b", "v"), RED);
    there.put("blue", "v", BLUE);
    there.put("plain", "v");
    assertThat(there.get("a")).isEqualTo("v");

    here.removeTagged("red");

    assertThat(there.putIfAbsent("a", "new")).isTrue();
    assertThat(there.replace("b", "v", "new")).isFalse();
    assertThat(Operation.contents(here)).containsOnlyKeys("a", "blue", "plain");
    assertThat(Operation.contents(cacheOn(node())))
        .as("a node that starts later")
        .containsOnlyKeys("a", "blue", "plain");
  }

  @Test
  final void aRemovalReachesAnotherNodesNearCache() {
    RedCache<String, String> here = cacheOn(node());
    RedCache<String, String> there = cacheOn(node("near-cache.caches=c", "near-cache.max-age=10m"));
    here.put("k", "v", RED);
    assertThat(there.get("k")).isEqualTo("v");
    assertThat(there.get("k")).isEqualTo("v");

    here.removeTagged("red");

    eventually(() -> assertThat(there.get("k")).isNull());
  }

  @Test
  final void aRemovalBeatsAnotherNodesLoad() {
    RedCache<String, String> here = cacheOn(node());
    RedCache<String, String> there = cacheOn(node());

    String value =
        there.get(
            "k",
            key -> {
              Call.run(() -> here.removeTagged("red")).result();
              return "old";
            },
            RED);

    assertThat(value).isEqualTo("old");
    assertThat(here.get("k")).isNull();
    assertThat(there.get("k")).isNull();
  }

  @Test
  final void whatAnotherNodeWritesAfterARemovalStays() {
    RedCache<String, String> here = cacheOn(node());
    RedCache<String, String> there = cacheOn(node());
    there.put("k", "old", RED);
    here.removeTagged("red");

    there.put("k", "new", RED);

    assertThat(here.get("k")).isEqualTo("new");
  }

  @Test
  final void afterAnExpiryAnotherNodeRefreshesWhileTheOldValueIsServed() {
    String[] stale = {"defaults.ttl=1h", "defaults.mode=busy-lock", "defaults.max-stale=1h"};
    RedCache<String, String> here = cacheOn(node(stale));
    RedCache<String, String> there = cacheOn(node(stale));
    here.put("k", "old", RED);

    here.expireTagged("red");

    // The other node's clock may be a moment behind.
    eventually(() -> assertThat(there.containsKey("k")).isFalse());
    assertThat(there.get("k", key -> Call.elsewhere(() -> here.get("k")) + " was served", RED))
        .isEqualTo("old was served");
  }

  @Test
  final void aRemovalThatTheLogHasForgottenStillHolds() {
    RedCache<String, String> here = cacheOn(node());
    here.put("k", "v", RED);
    here.put("plain", "v");
    here.removeTagged("red");

    IntStream.range(0, TagLog.LENGTH).forEach(i -> here.removeTagged("other"));

    assertThat(Operation.contents(cacheOn(node()))).containsOnlyKeys("plain");
  }
}

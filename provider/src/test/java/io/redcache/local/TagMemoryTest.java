package io.redcache.local;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.entries;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntrySettings;
import io.redcache.testing.CacheFixture;
import io.redcache.testing.Operation;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a local cache keeps for its tags has a bound. */
class TagMemoryTest extends CacheFixture {
  private static final EntrySettings TAGGED = EntrySettings.defaults().withTags("tag");

  @Test
  void aForgottenMarkNeverMakesAnOldEntryValid() {
    open(config(RED));
    cache.put(KEY, OLD, TAGGED);
    cache.removeTagged("tag");
    cache.put("later", OLD, TAGGED);
    cache.put("untagged", OLD);

    IntStream.range(0, 65_536).forEach(i -> cache.removeTagged("tag " + i));
    assertThat(Operation.contents(cache)).containsOnlyKeys("later", "untagged");
    cache.removeTagged("one too many");
    assertThat(Operation.contents(cache)).containsOnlyKeys("untagged");
  }

  @Test
  void removedEntriesAreFreedUnread() {
    open(config(RED));
    cache.putAll(entries(100), TAGGED);
    cache.put(KEY, OLD);

    cache.removeTagged("tag");

    eventually(
        () -> {
          cache.cleanUp();
          assertThat(cache.estimatedSize()).isOne();
        });
  }
}

package io.redcache.local;

import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntrySettings;
import io.redcache.RefreshMode;
import io.redcache.testing.CacheFixture;
import io.redcache.testing.Operation;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A removal by tag at each point of an update at which the cache reads its clock. */
class TagRaceTest extends CacheFixture {
  private final AtomicInteger readsUntilRemoval = new AtomicInteger();

  @ParameterizedTest
  @MethodSource("updates")
  void anUpdateThatKeepsTheTagsDoesNotEscapeIt(Operation update) {
    Thread caller = Thread.currentThread();
    open(
        config(RefreshMode.RED)
            .setTimeSource(
                () -> {
                  if (Thread.currentThread().equals(caller)
                      && readsUntilRemoval.decrementAndGet() == 0) {
                    cache.removeTagged("tag");
                  }
                  return clock.nanoTime();
                }));
    for (int reads = 1; ; reads++) {
      cache.put(KEY, OLD, EntrySettings.defaults().withTags("tag"));
      readsUntilRemoval.set(reads);
      update.on(cache, KEY);
      if (readsUntilRemoval.getAndSet(0) > 0) {
        assertThat(reads).isGreaterThan(1);
        return;
      }
      // An update that came second wrote a value with no tags, which a second removal spares.
      String first = stored();
      cache.removeTagged("tag");
      assertThat(stored()).as("after %d reads of the clock", reads).isEqualTo(first);
    }
  }
}

package io.redcache.internal.refresh;

import static io.redcache.internal.time.Nanos.SECOND;
import static io.redcache.testing.Values.KEY;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.TagLog;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which miss times a put from another thread, and the bounds on misses that no put answers. */
class UnansweredMissesTest {
  private final LoadTimer<String> timer = new LoadTimer<>();
  private final MissesByThread<String> byThread = new MissesByThread<>();
  private final Entry seen = entry(100);

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    // reason, lifetime, missed at, forgotten at
    "a lifetime after the entry has gone, 100,  80, 200",
    "at least five seconds after,           2,   1,   7",
    "a minute after a miss of no value,   100, 100, 160"
  })
  void anUnansweredMissIsForgotten(String reason, int lifetime, int missedAt, int forgottenAt) {
    timer.start(KEY, attempt(entry(lifetime), missedAt * SECOND));

    timer.sweep(forgottenAt * SECOND - 1);
    assertThat(timer.find(KEY)).as(reason).isNotNull();
    timer.sweep(forgottenAt * SECOND);
    assertThat(timer.find(KEY)).as(reason).isNull();
  }

  @Test
  void pastTheLimitTheOlderHalfOfTheTimedKeysIsForgotten() {
    int limit = LoadTimer.MAX_KEYS;

    IntStream.rangeClosed(0, limit).forEach(key -> timer.start("" + key, attempt(seen, key)));

    assertThat(
            IntStream.rangeClosed(0, limit).filter(key -> timer.find("" + key) != null).toArray())
        .isEqualTo(IntStream.rangeClosed(limit / 2, limit).toArray());
  }

  @Test
  void aPutByAThreadThatNeverMissedAnswersTheMissBeforeTheLatestOfTheSameWrite() {
    IntStream.rangeClosed(1, 3).forEach(at -> timer.start(KEY, attempt(seen, at)));
    assertThat(timer.find(KEY)).isEqualTo(attempt(seen, 2));

    Entry writtenSince = entry(100);
    timer.start(KEY, attempt(writtenSince, 4));
    assertThat(timer.find(KEY)).isEqualTo(attempt(writtenSince, 4));
  }

  @Test
  void aThreadFindsOnlyItsOwnMissAndTakesItOnce() {
    Miss<String> miss = miss(KEY);
    byThread.add(1, miss);

    assertThat(LongStream.rangeClosed(2, 100).mapToObj(thread -> byThread.take(thread, KEY)))
        .containsOnlyNulls();
    assertThat(byThread.take(1, KEY)).isSameAs(miss);
    assertThat(byThread.take(1, KEY)).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50})
  void howeverManyThreadsMissTheOldestAreForgotten(int threads) {
    int limit = MissesByThread.MAX_MISSES;

    IntStream.range(0, 5 * limit).forEach(key -> byThread.add(key % threads, miss("" + key)));

    assertThat(byThread.size()).isBetween(limit, 2 * limit);
    assertThat(byThread.find(0, "0")).isNull();
    assertThat(byThread.find((5 * limit - 1) % threads, "" + (5 * limit - 1))).isNotNull();
  }

  private Miss<String> miss(String key) {
    return new Miss<>(key, attempt(seen, 0), null, true, false);
  }

  private static Attempt attempt(Entry entry, long at) {
    return new Attempt(entry, at, new TagLog.Position(0, 0));
  }

  private static Entry entry(int seconds) {
    return new Entry("value", 0, Lifetime.exactly(seconds * SECOND), 0);
  }
}

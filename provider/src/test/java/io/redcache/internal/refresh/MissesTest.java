package io.redcache.internal.refresh;

import static io.redcache.internal.time.Nanos.SECOND;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Packer;
import io.redcache.testing.Call;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which miss a put answers, and the bounds on those that none does. */
class MissesTest {
  private final Misses<String> misses = new Misses<>(new Strings());
  private final Entry seen = entry(100);

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    // reason, lifetime, missed at, forgotten at
    "a lifetime after the entry has gone, 100,  80, 200",
    "at least five seconds after,           2,   1,   7",
    "a minute after a miss of no value,   100, 100, 160"
  })
  void anUnansweredMissIsForgotten(String reason, int lifetime, int missedAt, int forgottenAt) {
    misses.elected(KEY, entry(lifetime), missedAt * SECOND, true);

    misses.sweep(forgottenAt * SECOND - 1);
    assertThat(misses.awaitsPut(KEY)).as(reason).isTrue();
    misses.sweep(forgottenAt * SECOND);
    assertThat(misses.awaitsPut(KEY)).as(reason).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"true, 0", "false, 0", "true, 16385"})
  void pastTheLimitTheOlderHalfOfTheKeysIsForgotten(boolean elected, int earlier) {
    int limit = 16_384;
    // A clearing in between, so that a lock left held by the first shedding would show.
    Call.run(() -> IntStream.range(0, earlier).forEach(key -> miss(key, true))).result();
    misses.clear();

    IntStream.range(0, limit).forEach(key -> miss(key, elected));
    assertThat(misses.awaitsPut("0")).isTrue();
    miss(limit, elected);

    assertThat(IntStream.rangeClosed(0, limit).filter(key -> misses.awaitsPut("" + key)).toArray())
        .isEqualTo(IntStream.rangeClosed(limit / 2, limit).toArray());
  }

  @Test
  void aKeyRemembersItsLatestSixtyFourThreads() {
    misses.elected(KEY, seen, 0, true);
    IntStream.range(0, 63).forEach(at -> electElsewhere(seen, at));
    assertThat(misses.takeRecheck(KEY, seen)).isTrue();

    misses.elected(KEY, seen, 0, true);
    IntStream.range(0, 64).forEach(at -> electElsewhere(seen, at));
    assertThat(misses.takeRecheck(KEY, seen)).isFalse();
  }

  @Test
  void aPutAnswersItsOwnThreadsLatestMiss() {
    misses.elected(KEY, seen, 1, true);
    misses.elected(KEY, seen, 2, true);
    assertThat(misses.isRefresher(KEY)).isTrue();
    electElsewhere(seen, 3);
    electElsewhere(seen, 4);
    assertThat(misses.isRefresher(KEY)).isFalse();

    assertThat(misses.answer(KEY, seen)).isEqualTo(new Attempt(seen, 2));
    assertThat(misses.answer(KEY, seen)).isNull();
  }

  @Test
  void aPutByAThreadThatNeverMissedAnswersTheMissBeforeTheLatestOfTheSameWrite() {
    IntStream.rangeClosed(1, 3).forEach(at -> electElsewhere(seen, at));
    assertThat(misses.answer(KEY, seen)).isEqualTo(new Attempt(seen, 2));

    electElsewhere(entry(100), 1);
    electElsewhere(seen, 2);
    assertThat(misses.answer(KEY, seen)).isEqualTo(new Attempt(seen, 2));
  }

  @Test
  void aWriteOnAnotherNodeVoidsTheMissAndItsRecheck() {
    Entry writtenSince = entry(100);
    misses.elected(KEY, seen, 1, true);

    assertThat(misses.takeRecheck(KEY, writtenSince)).isFalse();
    assertThat(misses.answer(KEY, writtenSince)).isNull();
  }

  @Test
  void aColdLoadIsTimedFromItsFirstMissWhichElectsNobody() {
    misses.timeColdMiss(KEY, null, 1);
    misses.timeColdMiss(KEY, null, 2);

    assertThat(misses.isRefresher(KEY)).isFalse();
    assertThat(elsewhere(() -> misses.answer(KEY, null))).isEqualTo(new Attempt(null, 1));
  }

  private void miss(int key, boolean elected) {
    if (elected) {
      misses.elected("" + key, seen, key, true);
    } else {
      misses.timeColdMiss("" + key, null, key);
    }
  }

  private void electElsewhere(Entry entry, long at) {
    Call.run(() -> misses.elected(KEY, entry, at, true)).result();
  }

  private static Entry entry(int seconds) {
    return new Entry("value", 0, Lifetime.exactly(seconds * SECOND), 0);
  }

  private static final class Strings implements Packer<String> {
    @Override
    public Object pack(String value) {
      return value;
    }

    @Override
    public String unpack(Object packed) {
      return (String) packed;
    }
  }
}

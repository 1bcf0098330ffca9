package io.redcache.internal.expiry;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.TagLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The feedback at its edges. The old entry has a scale of 100, and a window from 9,000 on. */
class AdaptiveWindowTest {
  private static final long LENGTH = 10_000;
  private static final Entry OLD =
      new Entry("value", 0, new Lifetime(LENGTH, 1_000, 0, 0, 100, false), 0);

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    // reason, missed at, written at, load, scale
    "ample lead narrows,        9599,  9700,    10,    90",
    "a short lead does not,     9600,  9999,    10,   100",
    "ending at expiry widens,   9000, 10000,    10,   200",
    "never below the load,      9000,  9700,    95,    95",
    "never above the lifetime,  9000, 30000, 21000, 10000",
    "no load time gives none,   9000,  9000,     0,     0"
  })
  void theScaleFollowsHowTheRefreshEnded(
      String reason, long missedAt, long now, long load, long scale) {
    assertThat(
            AdaptiveWindow.scale(
                OLD, new Attempt(OLD, missedAt, new TagLog.Position(0, 0)), load, LENGTH, now))
        .as(reason)
        .isEqualTo(scale);
  }

  @Test
  void aWriteThatAnswersNoMissKeepsTheScale() {
    assertThat(AdaptiveWindow.scale(OLD, null, 10, LENGTH, 9_000)).isEqualTo(100);
  }

  @ParameterizedTest
  @CsvSource({"100, 200", "1, 50"})
  void theFirstScaleIsTwiceTheLoadAndNoLessThanItsShareOfTheLifetime(long load, long scale) {
    assertThat(AdaptiveWindow.scale(null, null, load, LENGTH, 0)).isEqualTo(scale);
  }

  @ParameterizedTest
  @CsvSource({"100, 100, 1000", "600, 600, 5000", "4800, 4800, 6000", "8000, 8000, 9000"})
  void theWindowPassesHalfALifetimeOnlyToFitTheLoad(long scale, long load, long window) {
    assertThat(AdaptiveWindow.window(scale, load, LENGTH)).isEqualTo(window);
  }

  @Test
  void aRefreshIsNeverLateIfThereWasNoWindowToBeEarlyIn() {
    Entry exact = new Entry("value", 0, Lifetime.exactly(LENGTH), 0);

    assertThat(new Attempt(exact, LENGTH, new TagLog.Position(0, 0)).isLate(2 * LENGTH)).isFalse();
    assertThat(new Attempt(null, LENGTH, new TagLog.Position(0, 0)).isLate(2 * LENGTH)).isFalse();
  }
}

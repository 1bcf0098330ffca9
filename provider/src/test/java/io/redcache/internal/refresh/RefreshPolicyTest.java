package io.redcache.internal.refresh;

import static io.redcache.internal.time.Nanos.MILLISECOND;
import static io.redcache.internal.time.Nanos.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The formulas at their edges. Every lifetime is 100 s. */
class RefreshPolicyTest {
  /** Not zero, so that an instant mistaken for a span shows. */
  private static final long START = 1_000 * SECOND;

  @ParameterizedTest
  @CsvSource({"80, 0, 0", "85, 0, 0.25", "95, 0, 0.75", "100, 0, 1", "100, 4, 1"})
  void aDrawMissesOnlyBelowTheProbability(int age, int scale, double probability) {
    Entry entry = entry(new Lifetime(100 * SECOND, 20 * SECOND, 0, 0, scale * SECOND, false), 0);

    assertThat(RefreshPolicy.missesEarly(entry, at(age), Math.nextDown(probability))).isTrue();
    assertThat(RefreshPolicy.missesEarly(entry, at(age), probability)).isFalse();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    // reason, window, stale, reserve, load, age, failures, milliseconds
    "half of what is left,               8,    0,  0, 0,  94, 0,  3000",
    "at most five seconds,              24,    0,  0, 0,  76, 0,  5000",
    "an eighth of the window,            8,    0,  0, 0,  99, 0,  1000",
    "the load and a half,                8,    0,  0, 4,  99, 0,  6000",
    "the stale span is left too,         8,    4,  0, 0,  98, 0,  3000",
    "the stale span stands for a window, 0,   16,  0, 0, 115, 0,  2000",
    "but for no more than a lifetime,    0, 1000,  0, 0, 101, 0, 12500",
    "the reserve is not left,            1,    0,  6, 0,  98, 0,  1000",
    "until a load has failed,            1,    0,  6, 0,  98, 1,  4000",
    "nothing is left,                    1,    0,  6, 0, 100, 0,   250"
  })
  void theLeaseFollowsRuleFour(
      String reason, int window, int stale, int reserve, int load, int age, int failures, int ms) {
    var lifetime =
        new Lifetime(100 * SECOND, window * SECOND, stale * SECOND, reserve * SECOND, 0, false);

    // The load time is kept as a float.
    assertThat(RefreshPolicy.leaseLength(entry(lifetime, load), at(age), failures))
        .as(reason)
        .isBetween(ms * MILLISECOND - 1_000, ms * MILLISECOND + 1_000);
  }

  @ParameterizedTest
  @CsvSource({"0, 250", "1, 250", "2, 500", "7, 16000", "8, 30000", "2147483647, 30000"})
  void theBackoffDoublesUpToThirtySeconds(int failures, int ms) {
    Entry entry = entry(new Lifetime(100 * SECOND, 20 * SECOND, 0, 0, 0, false), 0);

    assertThat(RefreshPolicy.backoff(entry, at(80), failures)).isEqualTo(ms * MILLISECOND);
  }

  @ParameterizedTest
  @CsvSource({
    "80, FRESH, WINDOW",
    "100, WINDOW, STALE",
    "110, STALE, RESERVE",
    "115, RESERVE, GONE"
  })
  void eachPhaseEndsAtItsNanosecond(int age, Phase before, Phase after) {
    Entry entry =
        entry(new Lifetime(100 * SECOND, 20 * SECOND, 10 * SECOND, 5 * SECOND, 0, false), 0);

    assertThat(Phase.of(entry, at(age) - 1)).isEqualTo(before);
    assertThat(Phase.of(entry, at(age))).isEqualTo(after);
  }

  private static Entry entry(Lifetime lifetime, int loadSeconds) {
    return new Entry("value", START, lifetime, loadSeconds * SECOND);
  }

  private static long at(int age) {
    return START + age * SECOND;
  }
}

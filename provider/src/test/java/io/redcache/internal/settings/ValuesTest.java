package io.redcache.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.redcache.RefreshMode;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "30s",
        "30 s",
        " 30S\t",
        "30\u00a0s",
        "\"30s\"",
        "' 30s '",
        "PT30S",
        "pt30s",
        "30 Seconds",
        "30000ms",
        "0.5m",
        "0,5 min",
        ".5m",
        "29s 1000ms",
        "0h0m30s"
      })
  void everySpellingOfADurationIsTheSame(String text) {
    assertThat(Values.duration(text)).isEqualTo(Duration.ofSeconds(30));
  }

  @ParameterizedTest
  @CsvSource({"10M,PT10M", "2h,PT2H", "1 day,P1D", "1h 30m,PT90M", "0s,PT0S", "1.500s,PT1.5S"})
  void eachUnitHasItsLength(String text, Duration expected) {
    assertThat(Values.duration(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "30",
        "0",
        "s",
        "-1s",
        "PT-1S",
        "P1M",
        "1 month",
        "1m30",
        "\"30s",
        "30s # short",
        "1:30"
      })
  void aDurationNeedsAKnownUnit(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Values.duration(text))
        .withMessageContaining("with a unit (ms, s, m, h or d)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"1,500s|no thousands separator", "99999999999999999999d|292 years"})
  void aDurationIsNeverGuessedOrWrapped(String text, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Values.duration(text))
        .withMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.75", "0,75", "75%", "75 %", ".75", "75,0%", "0.750 "})
  void everySpellingOfAShareIsTheSame(String text) {
    assertThat(Values.share(text)).isEqualTo(0.75);
  }

  @ParameterizedTest
  @ValueSource(strings = {"75", "1.01", "101%", "-0.1", "NaN", "%", "3/4", ""})
  void aShareLiesBetweenZeroAndOne(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Values.share(text))
        .withMessageContaining("0.75 or 75%");
  }

  @ParameterizedTest
  @ValueSource(strings = {"10000", "10,000", "10.000", "10_000", "10 000", "10\u202f000", "10'000"})
  void digitsMayBeGrouped(String text) {
    assertThat(Values.number(text, 1, 10_000)).isEqualTo(10_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0", "10001", "-5", "1.5", "1,00", "1,000.000", "10k", "99999999999999999999"})
  void aNumberIsWholeAndInRange(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Values.number(text, 1, 10_000))
        .withMessageContaining("from 1 to 10000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"busy-lock", "BUSY_LOCK", "Busy Lock", "busyLock "})
  void everySpellingOfAModeIsTheSame(String text) {
    assertThat(Values.choice(text, RefreshMode.class)).isEqualTo(RefreshMode.BUSY_LOCK);
  }

  @ParameterizedTest
  @CsvSource({
    "true,true",
    "TRUE,true",
    "Yes,true",
    "on,true",
    "False,false",
    "no,false",
    "OFF,false"
  })
  void aFlagHasItsUsualWords(String text, boolean expected) {
    assertThat(Values.flag(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ture", "", "2"})
  void aMisspeltFlagIsNotReadAsFalse(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Values.flag(text))
        .withMessage("expected true or false");
  }

  @ParameterizedTest
  @CsvSource({
    "256MB, 268435456",
    "256 MiB, 268435456",
    "0.25gb, 268435456",
    "512k, 524288",
    "1_000, 1000",
    "64 bytes, 64"
  })
  void aSizeIsReadAsPeopleWriteIt(String text, long bytes) {
    assertThat(Values.bytes(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "0", "0MB", "0.1b", "-1MB", "1,500MB", "MB", "1 parsec", "99999999TB"})
  void anUnclearSizeIsRefused(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Values.bytes(text))
        .withMessageStartingWith("expected");
  }
}

package io.redcache.lab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RefreshMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  private static List<Object> read(String... args) {
    Options options = new Options(args);
    List<Object> values =
        List.of(
            options.integer("rate", 5, 1, 100, "reads"),
            options.duration("ttl", "2s", "1ms", "1h", "lifetime"),
            options.choices("modes", "red", List.of(RefreshMode.values()), "modes"));
    options.refuseUnknown();
    return values;
  }

  @Test
  void anOptionThatIsNotGivenTakesItsDefault() {
    assertThat(read()).containsExactly(5, Duration.ofSeconds(2), List.of(RefreshMode.RED));
  }

  @Test
  void givenValuesAreReadInAnyLetterCase() {
    assertThat(read("--ttl=1.5M", "--modes=BUSY_LOCK,classic-red", "--rate=100"))
        .containsExactly(
            100, Duration.ofSeconds(90), List.of(RefreshMode.BUSY_LOCK, RefreshMode.CLASSIC_RED));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --rate=0              | --rate must be a whole number from 1 to 100
          --rate=99999999999999 | --rate must be a whole number from 1 to 100
          --rate=               | --rate must be a whole number from 1 to 100
          --ttl=2               | --ttl must be a duration from 1ms to 1h
          --ttl=999999999h      | --ttl must be a duration from 1ms to 1h
          --modes=red,          | --modes must be all, or any of red,busy-lock
          --rat=3               | There is no option --rat
          rate                  | Write options as --name=value
          --rate=1 --rate=2     | --rate is given twice
          """)
  void badInputIsRefusedWithWhatIsAccepted(String line, String message) {
    assertThatThrownBy(() -> read(line.split(" ")))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aDirectoryUnderAFileIsRefusedBeforeAnyWork(@TempDir Path temp) throws IOException {
    Options options = new Options("--out=" + Files.createFile(temp.resolve("f")).resolve("d"));
    assertThatThrownBy(() -> options.directory("out", ".", "charts"))
        .hasMessageContaining("--out must be a directory");
  }
}

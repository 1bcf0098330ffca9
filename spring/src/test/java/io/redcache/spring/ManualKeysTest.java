package io.redcache.spring;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.settings.Key;
import io.redcache.internal.settings.KnownKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The manual's tables follow from the descriptions of the keys, which only this module sees all of.
 * {@code -DwriteMetadata=true} writes the table of a cache's keys anew.
 */
class ManualKeysTest {
  private static final Path MANUAL = Path.of("../src-docs");
  private static final String HEADING = "| key | value | default | meaning |\n|---|---|---|---|\n";
  private static final KnownKeys KEYS = KnownKeys.on(ManualKeysTest.class.getClassLoader());

  @Test
  void theTableOfACachesKeysIsTheirDescriptions() throws IOException {
    Path page = MANUAL.resolve("settings.md");
    String table =
        KEYS.cacheKeys().stream().map(ManualKeysTest::row).collect(joining("", HEADING, "\n"));
    if (Boolean.getBoolean("writeMetadata")) {
      Files.writeString(
          page,
          Files.readString(page)
              .replaceFirst(
                  Pattern.quote(HEADING) + "(\\|.*\n)*\n", Matcher.quoteReplacement(table)));
    }

    assertThat(Files.readString(page).replace("\r", "")).contains(table);
  }

  @Test
  void eachKeyOfAManagerIsInTheManualWithItsDefault() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> pages = Files.list(MANUAL)) {
      for (Path page : pages.filter(file -> file.toString().endsWith(".md")).toList()) {
        lines.addAll(Files.readAllLines(page));
      }
    }

    assertThat(KEYS.managerKeys())
        .filteredOn(
            key ->
                lines.stream()
                    .noneMatch(
                        line ->
                            line.contains("`" + key.name() + "`") && line.contains(defaultOf(key))))
        .map(Key::name)
        .isEmpty();
  }

  private static String row(Key<?> key) {
    return "| `%s` | %s | %s | %s |\n"
        .formatted(key.name(), key.type().range(), defaultOf(key), key.description());
  }

  private static String defaultOf(Key<?> key) {
    return key.defaultText().map(text -> "`" + text + "`").orElse("");
  }
}

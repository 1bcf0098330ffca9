package io.redcache.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.redcache.internal.settings.Source;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Keeps the snippets of the README and the manual true.
 *
 * <p>Every {@code java} and {@code yaml} block must stand, apart from imports and white space, in a
 * file under some module's {@code src/test}, where it is compiled and run. To add a snippet, write
 * a test and paste its lines into the page. A line {@code // ...} stands for lines left out. Every
 * {@code properties} block must be valid settings.
 */
class ManualSnippetsTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern GAP = Pattern.compile("(?m)^\\s*// \\.\\.\\.\\s*$");

  private record Snippet(String place, String text) {}

  @TestFactory
  Stream<DynamicTest> codeInTheManualIsCodeThatTheTestsRun() throws IOException {
    List<String> tests = testSources();
    return snippets("java|ya?ml").stream()
        .map(snippet -> dynamicTest(snippet.place(), () -> assertTested(snippet, tests)));
  }

  @TestFactory
  Stream<DynamicTest> settingsInTheManualAreAccepted() throws IOException {
    return snippets("properties").stream()
        .map(snippet -> dynamicTest(snippet.place(), () -> assertAccepted(snippet)));
  }

  @Test
  void aSnippetMayLeaveLinesOutButNotChangeOrReorderThem() {
    String test = essence("a(1);\n  b(2);\n  c(3);");

    assertThat(standsIn(test, "import x.Y;\na( 1 );\n// ...\nc(3);")).isTrue();
    assertThat(standsIn(test, "a(1);\nc(3);")).isFalse();
    assertThat(standsIn(test, "c(3);\n// ...\na(1);")).isFalse();
    assertThat(standsIn(test, "b(4);")).isFalse();
  }

  private static void assertTested(Snippet snippet, List<String> tests) {
    assertThat(tests.stream().anyMatch(test -> standsIn(test, snippet.text())))
        .withFailMessage("The snippet at %s is in no test:%n%s", snippet.place(), snippet.text())
        .isTrue();
  }

  private static void assertAccepted(Snippet snippet) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(snippet.text()));
    assertThatNoException().isThrownBy(() -> new Source(snippet.place(), properties));
  }

  private static boolean standsIn(String test, String snippet) {
    int from = 0;
    for (String part : GAP.splitAsStream(snippet).map(ManualSnippetsTest::essence).toList()) {
      int start = test.indexOf(part, from);
      if (start < 0) {
        return false;
      }
      from = start + part.length();
    }
    return true;
  }

  private static List<Snippet> snippets(String languages) throws IOException {
    Pattern block = Pattern.compile("(?ms)^ *```(?:" + languages + ")\\R(.*?)^ *```");
    List<Path> pages = new ArrayList<>(files(ROOT, 1, "README\\.md"));
    pages.addAll(files(ROOT.resolve("src-docs"), 1, ".*\\.md"));
    List<Snippet> snippets = new ArrayList<>();
    for (Path page : pages) {
      String text = Files.readString(page);
      for (Matcher found = block.matcher(text); found.find(); ) {
        long line = text.substring(0, found.start()).lines().count() + 1;
        snippets.add(new Snippet(ROOT.relativize(page) + ":" + line, found.group(1)));
      }
    }
    assertThat(snippets).isNotEmpty();
    return snippets;
  }

  private static List<String> testSources() throws IOException {
    List<String> sources = new ArrayList<>();
    for (Path module : files(ROOT, 1, ".*")) {
      Path tests = module.resolve("src/test");
      if (Files.isDirectory(tests)) {
        for (Path file : files(tests, Integer.MAX_VALUE, ".*\\.(java|ya?ml)")) {
          sources.add(essence(Files.readString(file)));
        }
      }
    }
    return sources;
  }

  private static List<Path> files(Path folder, int depth, String name) throws IOException {
    try (Stream<Path> files = Files.walk(folder, depth)) {
      return files.filter(file -> file.getFileName().toString().matches(name)).sorted().toList();
    }
  }

  /** Drops what the formatter may change, and what a page may leave out. */
  private static String essence(String code) {
    return code.lines()
        .filter(line -> !line.startsWith("import "))
        .collect(joining())
        .replaceAll("\\s", "");
  }
}

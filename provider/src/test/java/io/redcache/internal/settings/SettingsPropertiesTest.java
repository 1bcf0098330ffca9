package io.redcache.internal.settings;

import static io.redcache.internal.settings.SettingsTest.bare;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import javax.cache.CacheException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.NotEmpty;

/** Any input gives settings or a clear error, in bounded time and memory. */
class SettingsPropertiesTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @Property
  void anyBytesGiveSettingsOrAClearError(@ForAll byte[] bytes) throws IOException {
    assertSettingsOrAClearError(bytes);
  }

  @Property(tries = 3_000)
  void anyValueOfAKeyGivesSettingsOrAClearError(
      @ForAll CacheKey key, @ForAll("values") String value) throws IOException {
    assertSettingsOrAClearError(("redcache.defaults." + key.word() + "=" + value).getBytes(UTF_8));
  }

  @Property
  void anyKeyGivesSettingsOrAClearError(@ForAll("keys") String key) throws IOException {
    assertSettingsOrAClearError((key + "=1s").getBytes(UTF_8));
  }

  /** Work that grew with the square of the input would need a million times the allowance. */
  @Property(tries = 40)
  void aMegabyteOfAnyPatternCostsBoundedWork(
      @ForAll("openings") String opening, @ForAll("values") String pattern) throws IOException {
    String unit = pattern.isEmpty() ? "." : pattern;
    byte[] file = (opening + unit.repeat(1_000_000 / unit.getBytes(UTF_8).length)).getBytes(UTF_8);
    long bytesBefore = THREADS.getCurrentThreadAllocatedBytes();
    long nanosBefore = THREADS.getCurrentThreadCpuTime();

    assertSettingsOrAClearError(file);

    assertThat(THREADS.getCurrentThreadAllocatedBytes() - bytesBefore).isLessThan(200L << 20);
    assertThat(Duration.ofNanos(THREADS.getCurrentThreadCpuTime() - nanosBefore))
        .isLessThan(Duration.ofSeconds(10));
  }

  @Property
  void aDurationReadsBackFromEachSpelling(@ForAll @LongRange(max = 1L << 42) long millis) {
    Duration duration = Duration.ofMillis(millis);
    String inParts =
        duration.toDays() + "d " + duration.toHoursPart() + "H" + millis % 3_600_000 + " ms";

    assertThat(List.of(millis + "ms", duration.toString(), inParts))
        .map(Values::duration)
        .containsOnly(duration);
  }

  @Property
  void aPercentageIsItsDecimal(@ForAll @IntRange(max = 99) int percent) {
    String digits = (percent < 10 ? "0" : "") + percent;

    assertThat(List.of(percent + "%", "0." + digits, "0," + digits))
        .map(Values::share)
        .containsOnly(percent / 100.0);
  }

  @Property
  void anyNameReadsBackFromAFile(
      @ForAll @NotEmpty @AlphaChars @Chars({'.', '$', ' ', '=', ':', '\\', 'é', '商'}) String name)
      throws IOException {
    Properties properties = new Properties();
    properties.setProperty("redcache.caches." + name + ".ttl", "1s");
    StringWriter file = new StringWriter();
    properties.store(file, null);

    assertThat(read(file.toString().getBytes(UTF_8)).declaredCaches()).containsExactly(name);
  }

  @Provide
  Arbitrary<String> values() {
    Arbitrary<String> pieces =
        Arbitraries.oneOf(
            Arbitraries.of(
                "0",
                "1",
                "000",
                ".",
                ",",
                " ",
                "-",
                "%",
                "e",
                "ms",
                "s",
                "d",
                "P",
                "PT",
                "none",
                "off",
                "\\",
                "\\u",
                "\n",
                "\uFEFF",
                "9223372036854775807"),
            Arbitraries.longs().map(String::valueOf),
            Arbitraries.strings().ofMaxLength(2));
    return pieces.list().ofMaxSize(5).map(list -> String.join("", list));
  }

  @Provide
  Arbitrary<String> keys() {
    Arbitrary<String> parts =
        Arbitraries.oneOf(
            Arbitraries.of("", "defaults", "caches", "cluster", "name"),
            Arbitraries.of(Arrays.stream(CacheKey.values()).map(CacheKey::word).toList()),
            Arbitraries.strings().ofMaxLength(4));
    return Combinators.combine(Arbitraries.of("redcache", "Redcache"), parts.list().ofMaxSize(5))
        .as((prefix, rest) -> prefix + "." + String.join(".", rest));
  }

  @Provide
  Arbitrary<String> openings() {
    return Arbitraries.of(
        "redcache.",
        "redcache.caches.",
        "redcache.defaults.ttl=",
        "redcache.defaults.threshold=",
        "redcache.defaults.max-size=");
  }

  private static void assertSettingsOrAClearError(byte[] file) throws IOException {
    try {
      assertThat(read(file).applyTo("any", bare())).isNotNull();
    } catch (CacheException e) {
      assertThat(e.getMessage())
          .startsWith("the file: ")
          .containsPattern("expected|must be|did you mean|save the file")
          .hasSizeLessThan(1_000);
    }
  }

  private static Settings read(byte[] file) throws IOException {
    Source source = new Source("the file", SettingsFile.parse("the file", file));
    return new Settings(List.of(source), new Properties());
  }
}

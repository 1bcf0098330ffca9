package io.redcache.lab.cli;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A command line of {@code --name=value} options. Reading an option also declares it, so the help
 * text and the check for unknown names cannot drift from what a program uses.
 */
public final class Options {
  private static final Pattern OPTION = Pattern.compile("--([^=]+)=(.*)");
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?)(ms|s|m|h)");
  private static final Map<String, Long> UNIT_MILLIS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L);

  private final Map<String, String> unread = new LinkedHashMap<>();
  private final List<String> help = new ArrayList<>();
  private final boolean helpWanted;

  /** Splits a command line into options. */
  public Options(String... args) {
    helpWanted = List.of(args).contains("--help");
    for (String arg : helpWanted ? new String[0] : args) {
      Matcher option = OPTION.matcher(arg);
      if (!option.matches()) {
        throw new UsageException(
            "Cannot read '" + arg + "'. Write options as --name=value; --help lists them.");
      }
      if (unread.put(option.group(1), option.group(2)) != null) {
        throw new UsageException("--" + option.group(1) + " is given twice. Keep one.");
      }
    }
  }

  /** Reads a whole number within bounds. */
  public int integer(String name, int fallback, int min, int max, String meaning) {
    return read(
        name,
        Integer.toString(fallback),
        "a whole number from " + min + " to " + max,
        meaning,
        text -> within(Integer.parseInt(text), min, max));
  }

  /** Reads a duration within bounds. All three are written like {@code 100ms} or {@code 2s}. */
  public Duration duration(String name, String fallback, String min, String max, String meaning) {
    return read(
        name,
        fallback,
        "a duration from " + min + " to " + max + ", in ms, s, m or h",
        meaning,
        text -> within(parseDuration(text), parseDuration(min), parseDuration(max)));
  }

  /** Reads some constants of an enum, separated by commas, or {@code all}. */
  public <E extends Enum<E>> List<E> choices(
      String name, String fallback, List<E> allowed, String meaning) {
    return read(
        name,
        fallback,
        "all, or any of " + allowed.stream().map(Options::nameOf).collect(joining(",")),
        meaning,
        text ->
            text.equalsIgnoreCase("all")
                ? allowed
                : Arrays.stream(text.split(",", -1))
                    .map(word -> parseChoice(word, allowed))
                    .distinct()
                    .toList());
  }

  /** Reads the name of a directory to write to, which need not exist yet. */
  public Path directory(String name, String fallback, String meaning) {
    return read(
        name, fallback, "a directory that can be written", meaning, Options::parseDirectory);
  }

  /** Reads the name of a directory to read from, if one is given. */
  public Optional<Path> existingDirectory(String name, String meaning) {
    return read(
        name,
        "",
        "a directory that exists",
        meaning,
        text -> {
          check(text.isEmpty() || Files.isDirectory(Path.of(text)));
          return text.isEmpty() ? Optional.empty() : Optional.of(Path.of(text));
        });
  }

  /** Reads any text. */
  public String text(String name, String fallback, String meaning) {
    return read(name, fallback, "any text", meaning, text -> text);
  }

  /** {@return a constant as the command line spells it} */
  public static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean helpWanted() {
    return helpWanted;
  }

  String help() {
    return "Options, passed as -Dargs=\"--name=value ...\", with their defaults:\n"
        + String.join("\n", help);
  }

  void refuseUnknown() {
    if (!unread.isEmpty()) {
      throw new UsageException(
          "There is no option --" + unread.keySet().iterator().next() + ".\n" + help());
    }
  }

  private <T> T read(
      String name, String fallback, String accepted, String meaning, Function<String, T> parser) {
    help.add("  --" + name + "=" + fallback + "\n      " + meaning + ": " + accepted);
    String given = unread.remove(name);
    String text = given == null ? fallback : given;
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--" + name + " must be " + accepted + ", but is '" + text + "'.");
    }
  }

  private static <T extends Comparable<T>> T within(T value, T min, T max) {
    check(value.compareTo(min) >= 0 && value.compareTo(max) <= 0);
    return value;
  }

  private static Duration parseDuration(String text) {
    Matcher duration = DURATION.matcher(text.toLowerCase(Locale.ROOT));
    check(duration.matches());
    long unit = UNIT_MILLIS.getOrDefault(duration.group(2), 0L);
    return Duration.ofMillis(Math.round(Double.parseDouble(duration.group(1)) * unit));
  }

  private static <E extends Enum<E>> E parseChoice(String word, List<E> allowed) {
    return allowed.stream()
        .filter(constant -> nameOf(constant).equalsIgnoreCase(word.replace('_', '-')))
        .findAny()
        .orElseThrow(IllegalArgumentException::new);
  }

  private static Path parseDirectory(String text) {
    Path existing = Path.of(text).toAbsolutePath();
    while (existing != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    check(existing != null && Files.isDirectory(existing) && Files.isWritable(existing));
    return Path.of(text);
  }

  private static void check(boolean acceptable) {
    if (!acceptable) {
      throw new IllegalArgumentException();
    }
  }
}

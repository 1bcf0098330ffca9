package io.redcache.internal.settings;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What a key accepts.
 *
 * @param javaType the type that Spring's metadata gives to IDEs
 * @param range the accepted values, in a few words for the manual
 * @param parser refuses with an {@link IllegalArgumentException} that says what is accepted
 * @param printer writes a value so that the parser reads it back
 */
public record ValueType<T>(
    String javaType, String range, Function<String, T> parser, Function<T, String> printer) {
  public static final ValueType<String> TEXT = of(String.class, "text", text -> text);
  public static final ValueType<Boolean> FLAG = of(Boolean.class, "flag", Values::flag);
  public static final ValueType<Double> SHARE =
      new ValueType<>(String.class.getName(), "share", Values::share, Values::percent);
  public static final ValueType<Long> BYTES = of(String.class, "size", Values::bytes);
  public static final ValueType<Long> LONG_COUNT =
      of(Long.class, "count", text -> Values.number(text, 1, Long.MAX_VALUE));
  public static final ValueType<Integer> COUNT = number(1, Integer.MAX_VALUE).named("count");
  public static final ValueType<Duration> DURATION =
      new ValueType<>(Duration.class.getName(), "duration", Values::duration, Values::written);
  public static final ValueType<Duration> POSITIVE_DURATION =
      DURATION.where("duration of more than zero", value -> !value.isZero());
  public static final ValueType<List<String>> LIST =
      new ValueType<>(
          "java.util.List<java.lang.String>",
          "list, with commas",
          text -> List.of(text.split("\\s*,\\s*")),
          list -> String.join(",", list));

  /** A type with a parser of its own. */
  public static <T> ValueType<T> of(Class<?> javaType, String range, Function<String, T> parser) {
    return new ValueType<>(javaType.getName(), range, parser, String::valueOf);
  }

  public static ValueType<Integer> number(int min, int max) {
    return of(Integer.class, min + " to " + max, text -> (int) Values.number(text, min, max));
  }

  /** A duration between two bounds, which are written as in a file. */
  public static ValueType<Duration> duration(String min, String max) {
    Duration least = Values.duration(min);
    Duration most = Values.duration(max);
    return DURATION.where(
        "duration from " + min + " to " + max,
        value -> value.compareTo(least) >= 0 && value.compareTo(most) <= 0);
  }

  public static <E extends Enum<E>> ValueType<E> choice(Class<E> type) {
    String words =
        Arrays.stream(type.getEnumConstants())
            .map(constant -> "`" + Values.word(constant) + "`")
            .collect(joining(", "));
    return new ValueType<>(type.getName(), words, text -> Values.choice(text, type), Values::word);
  }

  private ValueType<T> named(String words) {
    return new ValueType<>(javaType, words, parser, printer);
  }

  private ValueType<T> where(String narrower, Predicate<T> inRange) {
    Function<String, T> checked =
        text ->
            Optional.of(parser.apply(text))
                .filter(inRange)
                .orElseThrow(() -> Values.expected("a " + narrower));
    return new ValueType<>(javaType, narrower, checked, printer);
  }
}

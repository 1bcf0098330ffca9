package io.redcache.internal.settings;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses values as people type them: in any letter case, and with spaces or quotes around them.
 *
 * <p>Every parser refuses with an {@link IllegalArgumentException} whose message begins "expected"
 * and says what is accepted. The caller adds the source and the key.
 */
public final class Values {
  /** Longer than any sensible value. It bounds the work of the patterns and of BigDecimal. */
  private static final int MAX_LENGTH = 100;

  private static final String DECIMAL = "(\\d+(?:[.,]\\d+)?|[.,]\\d+)";
  private static final Pattern AMOUNT_AND_UNIT = Pattern.compile(DECIMAL + " ?([a-z]+) ?");
  private static final Pattern SHARE = Pattern.compile(DECIMAL + " ?(%?)");
  private static final Pattern SIZE =
      Pattern.compile(DECIMAL + " ?(?:([kmgt])(?:i?b|i)?|b|bytes?)");
  private static final Pattern COUNT =
      Pattern.compile("\\d+|[1-9]\\d{0,2}([,._ '])\\d{3}(?:\\1\\d{3})*");

  /** 1,500 is one and a half in Paris, and fifteen hundred in London. */
  private static final Pattern AMBIGUOUS = Pattern.compile("[1-9]\\d{0,2},\\d{3}");

  /** Includes the no-break spaces that come with text copied from a web page. */
  private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");

  /** A habit from shell scripts and YAML, which a properties file would keep in the value. */
  private static final Pattern QUOTED = Pattern.compile("^([\"'])(.*)\\1$");

  private static final String A_DURATION =
      "a duration with a unit (ms, s, m, h or d), such as 30s, 1.5h, 1h 30m or PT30S";

  private Values() {}

  /** Parses a duration of zero or more, such as {@code 30s}, {@code 1h 30m} or {@code PT30S}. */
  public static Duration duration(String text) {
    String value = tidy(text, A_DURATION);
    try {
      Duration duration = value.startsWith("p") ? Duration.parse(value) : sumOfParts(value);
      if (duration.isNegative()) {
        throw expected(A_DURATION);
      }
      return duration;
    } catch (DateTimeParseException e) {
      throw expected(A_DURATION);
    } catch (ArithmeticException e) {
      throw expected("a duration of less than 292 years");
    }
  }

  /** Parses a share from 0 to 1, such as {@code 0.75}, {@code 0,75} or {@code 75%}. */
  public static double share(String text) {
    String accepted = "a share from 0 to 1, such as 0.75 or 75%";
    Matcher matcher = SHARE.matcher(tidy(text, accepted));
    if (!matcher.matches()) {
      throw expected(accepted);
    }
    BigDecimal share = decimal(matcher.group(1)).movePointLeft(matcher.group(2).isEmpty() ? 0 : 2);
    if (share.compareTo(BigDecimal.ONE) > 0) {
      throw expected(accepted);
    }
    return share.doubleValue();
  }

  /** Parses a whole number in a range of numbers that are not negative. Digits may be grouped. */
  public static long number(String text, long min, long max) {
    String accepted =
        "a whole number "
            + (max == Long.MAX_VALUE ? "of at least " + min : "from " + min + " to " + max);
    String value = tidy(text, accepted);
    if (!COUNT.matcher(value).matches()) {
      throw expected(accepted);
    }
    long number;
    try {
      number = Long.parseLong(value.replaceAll("\\D", ""));
    } catch (NumberFormatException e) {
      throw expected(accepted + " that fits in 63 bits");
    }
    if (number < min || number > max) {
      throw expected(accepted);
    }
    return number;
  }

  /**
   * Parses a size of at least one byte, such as {@code 256MB}. As in Spring, a KB is 1,024 bytes.
   */
  public static long bytes(String text) {
    String accepted = "a size of at least 1 byte, such as 65536, 512KB, 256MB or 1.5GB";
    String value = tidy(text, accepted);
    if (COUNT.matcher(value).matches()) {
      return number(value, 1, Long.MAX_VALUE);
    }
    Matcher size = SIZE.matcher(value);
    if (!size.matches() || AMBIGUOUS.matcher(size.group(1)).matches()) {
      throw expected(accepted);
    }
    int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
    BigInteger bytes =
        decimal(size.group(1)).multiply(BigDecimal.valueOf(1024).pow(power)).toBigInteger();
    if (bytes.signum() == 0 || bytes.bitLength() >= Long.SIZE) {
      throw expected(accepted);
    }
    return bytes.longValue();
  }

  /** Parses {@code true}, {@code yes} or {@code on}, or their opposites. */
  public static boolean flag(String text) {
    String accepted = "true or false";
    return switch (tidy(text, accepted)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw expected(accepted);
    };
  }

  /** Parses a constant's name, so that {@code busy-lock} and {@code BUSY_LOCK} are the same. */
  public static <E extends Enum<E>> E choice(String text, Class<E> type) {
    E[] constants = type.getEnumConstants();
    String accepted = "one of " + Arrays.stream(constants).map(Values::word).collect(joining(", "));
    String letters = tidy(text, accepted).replaceAll("[-_ ]", "");
    return Arrays.stream(constants)
        .filter(constant -> word(constant).replace("-", "").equals(letters))
        .findFirst()
        .orElseThrow(() -> expected(accepted));
  }

  /** {@return a constant's name as settings spell it} */
  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Writes a duration in the largest unit that keeps it whole. */
  static String written(Duration duration) {
    if (duration.isZero()) {
      return "0s";
    }
    BigDecimal nanos =
        BigDecimal.valueOf(duration.getSeconds())
            .movePointRight(9)
            .add(BigDecimal.valueOf(duration.getNano()));
    for (String name : List.of("d", "h", "m", "s")) {
      BigDecimal[] parts =
          nanos.divideAndRemainder(BigDecimal.valueOf(unit(name).getDuration().toNanos()));
      if (parts[1].signum() == 0) {
        return plain(parts[0]) + name;
      }
    }
    return plain(nanos.movePointLeft(6)) + "ms";
  }

  static String percent(double share) {
    return plain(BigDecimal.valueOf(share).movePointRight(2)) + "%";
  }

  static boolean isNone(String text) {
    return spaced(text).equalsIgnoreCase("none");
  }

  static IllegalArgumentException expected(String accepted) {
    return new IllegalArgumentException("expected " + accepted);
  }

  private static Duration sumOfParts(String value) {
    Matcher part = AMOUNT_AND_UNIT.matcher(value);
    BigDecimal nanos = BigDecimal.ZERO;
    int position = 0;
    do {
      if (!part.region(position, value.length()).lookingAt()) {
        throw expected(A_DURATION);
      }
      if (AMBIGUOUS.matcher(part.group(1)).matches()) {
        throw expected("a duration with no thousands separator, such as 1500ms or 1.5s");
      }
      long unit = unit(part.group(2)).getDuration().toNanos();
      nanos = nanos.add(decimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
      position = part.end();
    } while (position < value.length());
    return Duration.ofNanos(nanos.setScale(0, RoundingMode.CEILING).longValueExact());
  }

  private static ChronoUnit unit(String name) {
    return switch (name) {
      case "ms", "millis", "millisecond", "milliseconds" -> MILLIS;
      case "s", "sec", "secs", "second", "seconds" -> SECONDS;
      case "m", "min", "mins", "minute", "minutes" -> MINUTES;
      case "h", "hr", "hrs", "hour", "hours" -> HOURS;
      case "d", "day", "days" -> DAYS;
      default -> throw expected(A_DURATION);
    };
  }

  private static String plain(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }

  private static BigDecimal decimal(String digits) {
    return new BigDecimal(digits.replace(',', '.'));
  }

  private static String tidy(String text, String accepted) {
    String value = spaced(text);
    if (value.length() > MAX_LENGTH) {
      throw expected(accepted);
    }
    return value.toLowerCase(Locale.ROOT);
  }

  private static String spaced(String text) {
    String value = SPACES.matcher(text).replaceAll(" ").strip();
    return QUOTED.matcher(value).replaceFirst("$2").strip();
  }
}

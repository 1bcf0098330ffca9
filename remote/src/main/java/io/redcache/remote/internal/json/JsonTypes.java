package io.redcache.remote.internal.json;

import io.redcache.remote.internal.settings.CodecKeys;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** The classes that JSON may name: the JDK's everyday values, and those in allowed packages. */
record JsonTypes(List<String> packages, ClassLoader classLoader) {
  private static final Set<Class<?>> PLAIN =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class,
          URI.class,
          Currency.class,
          Date.class);

  /** Kept as their own text, which needs no module, loses nothing and suits either Jackson. */
  static final Map<Class<?>, Function<String, Object>> TEXTS =
      Map.ofEntries(
          Map.entry(Instant.class, Instant::parse),
          Map.entry(Duration.class, Duration::parse),
          Map.entry(Period.class, Period::parse),
          Map.entry(LocalDate.class, LocalDate::parse),
          Map.entry(LocalTime.class, LocalTime::parse),
          Map.entry(LocalDateTime.class, LocalDateTime::parse),
          Map.entry(OffsetTime.class, OffsetTime::parse),
          Map.entry(OffsetDateTime.class, OffsetDateTime::parse),
          Map.entry(ZonedDateTime.class, ZonedDateTime::parse),
          Map.entry(Year.class, Year::parse),
          Map.entry(YearMonth.class, YearMonth::parse),
          Map.entry(MonthDay.class, MonthDay::parse),
          Map.entry(Month.class, Month::valueOf),
          Map.entry(DayOfWeek.class, DayOfWeek::valueOf),
          Map.entry(ZoneId.class, ZoneId::of),
          Map.entry(Locale.class, Locale::forLanguageTag));

  /** The text of one of the {@link #TEXTS}. */
  static String textOf(Object value) {
    if (!(value instanceof Locale locale)) {
      return value.toString();
    } else if (!Locale.forLanguageTag(locale.toLanguageTag()).equals(locale)) {
      throw new JsonRefusal("JSON cannot keep a Locale that is no language tag");
    }
    return locale.toLanguageTag();
  }

  /** Whether a property of this declared type can hold only one class, which Jackson knows. */
  static boolean isPlain(Class<?> type) {
    return type.isPrimitive()
        || PLAIN.contains(type)
        || (type.isArray() && type.getComponentType().isPrimitive());
  }

  /** The class under whose name a value is written. */
  Class<?> of(Object value) {
    if (value instanceof Enum<?> constant) {
      return allowed(constant.getDeclaringClass());
    }
    return value instanceof ZoneId ? ZoneId.class : allowed(value.getClass());
  }

  /** Finds a class without running any of its code. */
  Class<?> named(String name) {
    try {
      return allowed(Class.forName(name, false, classLoader));
    } catch (ClassNotFoundException e) {
      throw new JsonRefusal("it names a class that this node does not have");
    }
  }

  boolean isInPackages(Class<?> type) {
    return packages.stream().anyMatch(name -> type.getName().startsWith(name + "."));
  }

  private Class<?> allowed(Class<?> type) {
    if (isPlain(type) || TEXTS.containsKey(type)) {
      return type;
    } else if (type.isArray()) {
      if (type != Object[].class) {
        var unused = allowed(type.getComponentType());
      }
      return type;
    } else if (isInPackages(type)) {
      return type;
    }
    throw new JsonRefusal(
        type.getName() + " is not in a package that " + CodecKeys.JSON_PACKAGES.name() + " allows");
  }
}

package io.redcache.internal.local;

import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/** Knows the objects that cannot change, and so need no copy. */
final class Immutables {
  private static final Set<Class<?>> KNOWN =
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
          Locale.class,
          Instant.class,
          Duration.class,
          Period.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetDateTime.class,
          ZonedDateTime.class);

  private static final ClassValue<Boolean> IMMUTABLE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return KNOWN.contains(type) || Enum.class.isAssignableFrom(type) || isFlatRecord(type);
        }
      };

  private Immutables() {}

  static boolean includes(Object object) {
    return object instanceof String
        || object instanceof Integer
        || object instanceof Long
        || IMMUTABLE.get(object.getClass());
  }

  /** It must be serializable all the same, or the cache would break on moving to a cluster. */
  private static boolean isFlatRecord(Class<?> type) {
    return type.isRecord()
        && Serializable.class.isAssignableFrom(type)
        && Arrays.stream(type.getRecordComponents())
            .map(RecordComponent::getType)
            .allMatch(Immutables::holdsOnlyImmutables);
  }

  private static boolean holdsOnlyImmutables(Class<?> type) {
    return type.isPrimitive()
        || type.isEnum()
        || (KNOWN.contains(type) && Modifier.isFinal(type.getModifiers()));
  }
}

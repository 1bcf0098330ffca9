package io.redcache;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Range checks whose messages name the setting and what it accepts. */
final class Ranges {
  private Ranges() {}

  static <T> T present(String setting, @Nullable T value) {
    if (value == null) {
      throw new NullPointerException(setting + " must not be null; leave it unset for the default");
    }
    return value;
  }

  static double share(String setting, double value) {
    require(value >= 0 && value <= 1, setting, "from 0 to 1", value);
    return value;
  }

  static Duration notNegative(String setting, Duration value) {
    require(!present(setting, value).isNegative(), setting, "zero or more", value);
    return value;
  }

  static Duration positive(String setting, Duration value) {
    require(
        !present(setting, value).isNegative() && !value.isZero(), setting, "more than zero", value);
    return value;
  }

  static <N extends Number> N atLeastOne(String setting, N value) {
    require(value.longValue() >= 1, setting, "at least 1", value);
    return value;
  }

  static void require(boolean inRange, String setting, String range, Object value) {
    if (!inRange) {
      throw new IllegalArgumentException(setting + " must be " + range + ", but was " + value);
    }
  }
}

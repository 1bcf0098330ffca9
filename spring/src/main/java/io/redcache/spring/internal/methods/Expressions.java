package io.redcache.spring.internal.methods;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions for one call, with all that the key of a {@code @Cacheable} can use. */
@FunctionalInterface
interface Expressions {
  Pattern RESULT = Pattern.compile("#result\\b");

  @Nullable Object evaluate(String expression, @Nullable Object result);

  static boolean usesResult(String expression) {
    return RESULT.matcher(expression).find();
  }
}

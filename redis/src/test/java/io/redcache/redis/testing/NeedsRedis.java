package io.redcache.redis.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips a test, and says so, where no server is installed. */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(NeedsRedis.IsInstalled.class)
public @interface NeedsRedis {
  /** The condition. */
  final class IsInstalled implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      if (Installation.isExpected()) {
        return ConditionEvaluationResult.enabled("A server is installed");
      }
      System.err.println(Installation.SKIPPED);
      return ConditionEvaluationResult.disabled(Installation.SKIPPED);
    }
  }
}

package io.redcache.spring;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches if Actuator's health support is present, and its usual switches leave ours on. */
final class HealthWanted extends SpringBootCondition {
  @Override
  public ConditionOutcome getMatchOutcome(
      ConditionContext context, AnnotatedTypeMetadata metadata) {
    if (MovedType.HEALTH_INDICATOR.find(context.getClassLoader()).isEmpty()) {
      return ConditionOutcome.noMatch("there is no HealthIndicator class");
    }
    Environment environment = context.getEnvironment();
    boolean usually =
        environment.getProperty("management.health.defaults.enabled", Boolean.class, true);
    boolean enabled =
        environment.getProperty("management.health.redcache.enabled", Boolean.class, usually);
    return new ConditionOutcome(enabled, "management.health.redcache.enabled is " + enabled);
  }
}

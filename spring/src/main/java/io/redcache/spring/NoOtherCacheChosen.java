package io.redcache.spring;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches unless Boot's own cache properties name something other than RedCache. */
final class NoOtherCacheChosen extends SpringBootCondition {
  @Override
  public ConditionOutcome getMatchOutcome(
      ConditionContext context, AnnotatedTypeMetadata metadata) {
    String type = context.getEnvironment().getProperty("spring.cache.type", "").strip();
    if (!type.isEmpty() && !type.equalsIgnoreCase("jcache")) {
      return ConditionOutcome.noMatch("spring.cache.type is " + type);
    }
    String provider = ManagerFactory.namedProvider(context.getEnvironment());
    if (!provider.isEmpty() && !provider.startsWith("io.redcache.")) {
      return ConditionOutcome.noMatch("spring.cache.jcache.provider is " + provider);
    }
    return ConditionOutcome.match("no other cache is chosen");
  }
}

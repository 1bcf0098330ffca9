package io.redcache.spring;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** A type of Boot's that has one package in Boot 3 and another in Boot 4, so is found by name. */
enum MovedType {
  CACHE_MANAGER_CUSTOMIZER("autoconfigure.cache", "cache.autoconfigure", "CacheManagerCustomizer"),
  JCACHE_MANAGER_CUSTOMIZER(
      "autoconfigure.cache", "cache.autoconfigure", "JCacheManagerCustomizer"),
  JCACHE_PROPERTIES_CUSTOMIZER(
      "autoconfigure.cache", "cache.autoconfigure", "JCachePropertiesCustomizer"),
  HEALTH_INDICATOR("actuate.health", "health.contributor", "HealthIndicator"),
  HEALTH("actuate.health", "health.contributor", "Health"),
  HEALTH_BUILDER("actuate.health", "health.contributor", "Health$Builder"),
  PREFIXED_SOURCE("origin.OriginLookup", "env.PropertySourceInfo");

  private static final String BOOT = "org.springframework.boot.";

  private final String inBoot3;
  private final String inBoot4;

  MovedType(String boot3Package, String boot4Package, String name) {
    this(boot3Package + "." + name, boot4Package + "." + name);
  }

  MovedType(String inBoot3, String inBoot4) {
    this.inBoot3 = inBoot3;
    this.inBoot4 = inBoot4;
  }

  /** Returns the type, unless the application lacks the module that holds it. */
  Optional<Class<?>> find(@Nullable ClassLoader classLoader) {
    return Stream.of(BOOT + inBoot4, BOOT + inBoot3)
        .filter(name -> ClassUtils.isPresent(name, classLoader))
        .findFirst()
        .map(name -> ClassUtils.resolveClassName(name, classLoader));
  }
}

package io.redcache.spring;

import static org.springframework.aot.hint.MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS;
import static org.springframework.aot.hint.MemberCategory.INVOKE_PUBLIC_METHODS;

import io.redcache.RedCacheStatistics;
import io.redcache.internal.management.ControlMXBean;
import io.redcache.internal.settings.DeclaredKeys;
import io.redcache.spring.annotation.CacheEntry;
import io.redcache.spring.annotation.CacheEvictTagged;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import javax.cache.management.CacheMXBean;
import javax.cache.management.CacheStatisticsMXBean;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.cache.support.NullValue;

/** Tells a native image's build of everything that RedCache reaches by name. */
final class NativeHints implements RuntimeHintsRegistrar {
  /** Classes whose mere presence the starter or the JSON codec asks about. */
  private static final List<String> PROBED =
      List.of(
          "com.hazelcast.core.HazelcastInstance",
          "io.micrometer.core.instrument.MeterRegistry",
          "reactor.core.publisher.Mono",
          "com.fasterxml.jackson.databind.ObjectMapper",
          "tools.jackson.databind.ObjectMapper",
          "org.springframework.transaction.TransactionManager",
          "org.springframework.data.redis.connection.RedisConnectionFactory");

  @Override
  public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
    hints
        .resources()
        .registerPattern("redcache.properties")
        .registerPattern("io/redcache/redis/internal/server/*.lua");
    ReflectionHints reflection = hints.reflection();
    for (Class<?> service : List.of(CachingProvider.class, DeclaredKeys.class)) {
      hints.resources().registerPattern("META-INF/services/" + service.getName());
      reflection.registerType(service);
      ServiceLoader.load(service, classLoader).stream()
          .map(ServiceLoader.Provider::type)
          .filter(type -> type.getName().startsWith("io.redcache."))
          .forEach(type -> reflection.registerType(type, INVOKE_PUBLIC_CONSTRUCTORS));
    }
    Stream.of(
            RedCacheStatistics.class,
            CacheStatisticsMXBean.class,
            CacheMXBean.class,
            ControlMXBean.class,
            CacheEntry.class,
            CacheEvictTagged.class)
        .forEach(type -> reflection.registerType(type, INVOKE_PUBLIC_METHODS));
    for (MovedType moved : MovedType.values()) {
      moved
          .find(classLoader)
          .ifPresent(type -> reflection.registerType(type, INVOKE_PUBLIC_METHODS));
    }
    MovedType.HEALTH_INDICATOR.find(classLoader).ifPresent(hints.proxies()::registerJdkProxy);
    reflection.registerType(NullValue.class, type -> type.withField("INSTANCE"));
    PROBED.forEach(name -> reflection.registerTypeIfPresent(classLoader, name));
    reflection.registerTypeIfPresent(
        classLoader,
        "io.redcache.internal.local.Node",
        type -> type.withField("state").withField("lock"));
    reflection.registerTypeIfPresent(
        classLoader,
        "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory",
        type -> type.withField("configuration"));
  }
}

package io.redcache.spring;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import javax.cache.CacheManager;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.util.LambdaSafe;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Honours what Boot's own JCache configuration, which the starter replaces, would have honoured:
 * {@code spring.cache.cache-names} and the two kinds of customizer bean.
 */
final class BootCustomizers {
  private static final List<String> BOOT_PACKAGES =
      List.of(
          "org.springframework.boot.autoconfigure.cache.",
          "org.springframework.boot.cache.autoconfigure.");

  private BootCustomizers() {}

  /** In Boot's order, and before any bean is given the manager. */
  static void customize(ApplicationContext context, CacheManager manager, CacheTemplate template) {
    Binder.get(context.getEnvironment())
        .bind("spring.cache.cache-names", Bindable.listOf(String.class))
        .ifBound(names -> names.forEach(name -> template.createIfAbsent(manager, name)));
    types(context, "JCacheManagerCustomizer").forEach(type -> apply(context, type, manager));
  }

  static void customize(ApplicationContext context, SpringCacheManager cacheManager) {
    types(context, "CacheManagerCustomizer").forEach(type -> apply(context, type, cacheManager));
  }

  private static Stream<Class<?>> types(ApplicationContext context, String simpleName) {
    return BOOT_PACKAGES.stream()
        .map(bootPackage -> bootPackage + simpleName)
        .filter(name -> ClassUtils.isPresent(name, context.getClassLoader()))
        .map(name -> ClassUtils.resolveClassName(name, context.getClassLoader()));
  }

  private static <C> void apply(ApplicationContext context, Class<C> type, Object target) {
    Method customize = type.getMethods()[0]; // Both are functional interfaces.
    // LambdaSafe passes over a customizer that was written for another type of manager.
    LambdaSafe.callbacks(type, context.getBeanProvider(type).orderedStream().toList(), target)
        .invoke(customizer -> ReflectionUtils.invokeMethod(customize, customizer, target));
  }
}

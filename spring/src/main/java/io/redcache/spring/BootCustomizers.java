package io.redcache.spring;

import java.lang.reflect.Method;
import java.util.Properties;
import javax.cache.CacheManager;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.util.LambdaSafe;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ReflectionUtils;

/**
 * Honours what Boot's own JCache configuration, which the starter replaces, would have honoured:
 * {@code spring.cache.cache-names} and the three kinds of customizer bean.
 */
final class BootCustomizers {

  private BootCustomizers() {}

  /** In Boot's order, and before any bean is given the manager. */
  static void customize(ApplicationContext context, CacheManager manager, CacheTemplate template) {
    Binder.get(context.getEnvironment())
        .bind("spring.cache.cache-names", Bindable.listOf(String.class))
        .ifBound(names -> names.forEach(name -> template.createIfAbsent(manager, name)));
    apply(context, MovedType.JCACHE_MANAGER_CUSTOMIZER, manager);
  }

  static void customize(ApplicationContext context, SpringCacheManager cacheManager) {
    apply(context, MovedType.CACHE_MANAGER_CUSTOMIZER, cacheManager);
  }

  static void customize(ApplicationContext context, Properties managerProperties) {
    apply(context, MovedType.JCACHE_PROPERTIES_CUSTOMIZER, managerProperties);
  }

  private static void apply(ApplicationContext context, MovedType customizer, Object target) {
    customizer.find(context.getClassLoader()).ifPresent(type -> apply(context, type, target));
  }

  private static <C> void apply(ApplicationContext context, Class<C> type, Object target) {
    Method customize = type.getMethods()[0]; // Each is a functional interface.
    // LambdaSafe passes over a customizer that was written for another type of manager.
    LambdaSafe.callbacks(type, context.getBeanProvider(type).orderedStream().toList(), target)
        .invoke(customizer -> ReflectionUtils.invokeMethod(customize, customizer, target));
  }
}

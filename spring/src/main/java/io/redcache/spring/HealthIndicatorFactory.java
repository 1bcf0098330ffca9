package io.redcache.spring;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Map;
import javax.cache.CacheManager;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.SimpleCacheErrorHandler;

/**
 * Offers {@link StoreHealth} as a {@code HealthIndicator} of whichever Boot is running. The two
 * Boots have that interface in different packages, so no compiled class can implement both.
 */
final class HealthIndicatorFactory<T> implements FactoryBean<T> {
  private final Class<T> indicator;
  private final ObjectProvider<CacheManager> manager;
  private final ObjectProvider<CacheAspectSupport> interceptors;

  HealthIndicatorFactory(
      Class<T> indicator,
      ObjectProvider<CacheManager> manager,
      ObjectProvider<CacheAspectSupport> interceptors) {
    this.indicator = indicator;
    this.manager = manager;
    this.interceptors = interceptors;
  }

  @Override
  public Class<T> getObjectType() {
    return indicator;
  }

  @Override
  public T getObject() {
    CacheManager watched = manager.getObject();
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
          }
          return switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "toString" -> "RedCache's health indicator";
            default -> convert(StoreHealth.of(watched, handlesErrors()), method.getReturnType());
          };
        };
    return indicator.cast(
        Proxy.newProxyInstance(indicator.getClassLoader(), new Class<?>[] {indicator}, handler));
  }

  private boolean handlesErrors() {
    return interceptors.stream()
        .anyMatch(
            interceptor ->
                interceptor.getErrorHandler().getClass() != SimpleCacheErrorHandler.class);
  }

  private static Object convert(StoreHealth health, Class<?> bootsHealth)
      throws ReflectiveOperationException {
    Object builder = bootsHealth.getMethod("status", String.class).invoke(null, health.status());
    builder.getClass().getMethod("withDetails", Map.class).invoke(builder, health.details());
    return builder.getClass().getMethod("build").invoke(builder);
  }
}

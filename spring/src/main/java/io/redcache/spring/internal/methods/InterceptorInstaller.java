package io.redcache.spring.internal.methods;

import java.lang.reflect.Method;
import java.util.List;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.jcache.interceptor.JCacheInterceptor;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Puts the starter's interceptors in the place of those that {@code @EnableCaching} defines, and
 * stops an application that misuses RedCache's annotations or would ignore them.
 */
public final class InterceptorInstaller
    implements BeanPostProcessor, PriorityOrdered, SmartInitializingSingleton {
  private final ConfigurableListableBeanFactory beans;

  public InterceptorInstaller(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  /** The interceptor is made as soon as any other post-processor could need a proxy. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean.getClass() == CacheInterceptor.class) { // A subclass is the application's own.
      return new CachingInterceptor(
          (CacheInterceptor) bean, beans, () -> beans.getBean(Observations.class));
    }
    return bean.getClass() == JCacheInterceptor.class
        ? new CacheResultInterceptor((JCacheInterceptor) bean)
        : bean;
  }

  @Override
  public void afterSingletonsInstantiated() {
    List<CacheInterceptor> interceptors =
        beans.getBeanProvider(CacheInterceptor.class).stream().toList();
    for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
      Class<?> type = AutoProxyUtils.determineTargetClass(beans, name);
      if (type != null && !type.getName().startsWith("org.springframework.")) {
        check(ClassUtils.getUserClass(type), interceptors);
      }
    }
  }

  private static void check(Class<?> type, List<CacheInterceptor> interceptors) {
    for (Method method : annotatedMethods(type)) {
      if (interceptors.isEmpty()
          || !interceptors.stream().allMatch(CachingInterceptor.class::isInstance)) {
        throw new IllegalStateException(
            ClassUtils.getQualifiedMethodName(method)
                + ": @CacheEntry and @CacheEvictTagged do not work with AspectJ weaving or a subclass of"
                + " CacheInterceptor. Use @EnableCaching in its proxy mode");
      }
      ((CachingInterceptor) interceptors.get(0)).check(method, type);
    }
  }

  private static Method[] annotatedMethods(Class<?> type) {
    try {
      return ReflectionUtils.getUniqueDeclaredMethods(
          type, ReflectionUtils.USER_DECLARED_METHODS.and(CachedMethod::isAnnotated));
    } catch (IllegalStateException e) {
      return new Method[0]; // Its methods name a class that is absent, so it has no proxy either.
    }
  }
}

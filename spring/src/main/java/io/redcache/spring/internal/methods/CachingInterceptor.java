package io.redcache.spring.internal.methods;

import io.redcache.spring.internal.cache.SpringCache;
import io.redcache.spring.internal.cache.ThreadTransactions;
import io.redcache.spring.internal.cache.Transaction;
import io.redcache.spring.internal.cache.TransactionalCache;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.MethodClassKey;
import org.springframework.util.StringUtils;

/**
 * Takes the place of Spring's interceptor. Spring still parses the annotations, resolves the caches
 * and evaluates the expressions, but the starter runs the call; {@link Call} says why. A method
 * with a cache that is not the starter's is left to Spring.
 */
@SuppressWarnings("serial") // Nor can Spring's be serialized once it is in use.
final class CachingInterceptor extends CacheInterceptor {
  private final ConfigurableBeanFactory beans;
  private final CacheOperationSource source;
  private final Supplier<Observations> observationsBean;
  private final Map<MethodClassKey, Plan> plans = new ConcurrentHashMap<>();
  private final Map<String, Expression> expressions = new ConcurrentHashMap<>();
  private volatile @Nullable Observations observations; // Null until the context has its beans.

  private record Plan(
      Collection<CacheOperation> operations, CachedMethod method, @Nullable Shape shape) {}

  /** Has Spring evaluate any expression, as the key of an operation that has no cache. */
  private static final class Expression extends CacheOperation {
    Expression(CachePutOperation.Builder builder) {
      super(builder);
    }

    static Expression of(String text) {
      var builder = new CachePutOperation.Builder();
      builder.setKey(text);
      return new Expression(builder);
    }
  }

  CachingInterceptor(
      CacheInterceptor original,
      ConfigurableBeanFactory beans,
      Supplier<Observations> observations) {
    this.beans = beans;
    this.source = Objects.requireNonNull(original.getCacheOperationSource());
    this.observationsBean = observations;
    configure(
        original::getErrorHandler, original::getKeyGenerator, original::getCacheResolver, null);
    setCacheOperationSource(source);
    setBeanFactory(beans);
  }

  @Override
  public void afterSingletonsInstantiated() {
    super.afterSingletonsInstantiated();
    observations = observationsBean.get();
  }

  /** Throws if a method misuses RedCache's annotations. */
  void check(Method method, Class<?> targetClass) {
    plan(method, targetClass);
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    Observations ready = observations;
    Object target = call.getThis();
    if (ready == null || target == null || !(call instanceof ProxyMethodInvocation proxied)) {
      return super.invoke(call);
    }
    Class<?> targetClass = AopProxyUtils.ultimateTargetClass(target);
    Plan plan = plan(call.getMethod(), targetClass);
    List<Operation> operations = new ArrayList<>(plan.operations().size());
    for (CacheOperation declared : plan.operations()) {
      Context operation = new Context(declared, call, target, targetClass);
      if (!operation.isOurs() && plan.method().isAnnotated()) {
        throw plan.method()
            .misuse(
                "@CacheEntry and @CacheEvictTagged need caches straight from the starter's cache manager, and one of "
                    + operation.names()
                    + " is not. Resolve it there, with no decorator");
      }
      if (!operation.isOurs() || misusesSync(operation, plan)) {
        return super.invoke(call);
      }
      operations.add(operation);
    }
    if (operations.isEmpty()) {
      return call.proceed();
    }
    Expressions evaluator =
        (text, result) ->
            new Context(
                    expressions.computeIfAbsent(text, Expression::of), call, target, targetClass)
                .evaluate(result);
    // Such a call may go on elsewhere, or more than once.
    boolean moves = plan.shape() != null || Invocation.isSync(operations.get(0).declared());
    List<Invocation.Read> reads = Invocation.Read.of(operations);
    Invocation invocation =
        new Invocation(
            plan.method(),
            NestedCalls.filling(reads, invoker(proxied, moves)),
            operations,
            reads,
            moves ? plan.method().evaluateEarly(evaluator) : evaluator,
            getErrorHandler());
    Transaction transaction = invocation.isTransactionAware() ? ThreadTransactions.current() : null;
    try {
      return plan.shape() == null
          ? new BlockingCalls(ready)
              .run(invocation, call.getMethod().getReturnType() == Optional.class, transaction)
          : plan.shape().run(invocation, transaction, ready);
    } catch (ThrowableWrapper e) {
      throw e.getOriginal();
    }
  }

  @Override
  protected Collection<? extends Cache> getCaches(
      CacheOperationInvocationContext<CacheOperation> context, CacheResolver resolver) {
    return context.getOperation() instanceof Expression
        ? List.of()
        : super.getCaches(context, resolver);
  }

  private Plan plan(Method method, Class<?> targetClass) {
    MethodClassKey key = new MethodClassKey(method, targetClass);
    Plan plan = plans.get(key);
    if (plan == null) {
      Collection<CacheOperation> operations =
          Objects.requireNonNullElse(source.getCacheOperations(method, targetClass), List.of());
      // A repository's target does not implement the interface that has the annotations.
      Method specific = AopUtils.getMostSpecificMethod(method, targetClass);
      CachedMethod annotations =
          new CachedMethod(
              CachedMethod.isAnnotated(specific) ? specific : method,
              operations,
              text -> Objects.requireNonNullElse(beans.resolveEmbeddedValue(text), ""));
      plan = new Plan(operations, annotations, Shape.of(method));
      plans.put(key, plan);
    }
    return plan;
  }

  /** Spring refuses these, in its own words. */
  private static boolean misusesSync(Operation operation, Plan plan) {
    return operation.declared() instanceof CacheableOperation cacheable
        && cacheable.isSync()
        && (plan.operations().size() > 1
            || operation.caches().size() > 1
            || StringUtils.hasText(cacheable.getUnless()));
  }

  private static CacheOperationInvoker invoker(ProxyMethodInvocation call, boolean moves) {
    return () -> {
      try {
        // An invocation proceeds only once, and the aspects inside ours look for it on the thread.
        return moves
            ? ExposeInvocationInterceptor.INSTANCE.invoke(call.invocableClone())
            : call.proceed();
      } catch (Throwable e) {
        throw new ThrowableWrapper(e);
      }
    };
  }

  /** Opens up what Spring knows of one operation in one call. */
  private final class Context extends CacheOperationContext implements Operation {
    private final List<SpringCache> caches = new ArrayList<>(1);

    Context(CacheOperation operation, MethodInvocation call, Object target, Class<?> targetClass) {
      super(
          getCacheOperationMetadata(operation, call.getMethod(), targetClass),
          call.getArguments(),
          target);
      for (Cache cache : getCaches()) {
        if (cache instanceof SpringCache own) {
          caches.add(own);
        } else if (cache instanceof TransactionalCache decorated) {
          caches.add(decorated.getTargetCache());
        }
      }
    }

    boolean isOurs() {
      return caches.size() == getCaches().size();
    }

    Collection<String> names() {
      return getCacheNames();
    }

    @Nullable Object evaluate(@Nullable Object result) {
      return generateKey(result);
    }

    @Override
    public CacheOperation declared() {
      return getOperation();
    }

    @Override
    public List<SpringCache> caches() {
      return caches;
    }

    @Override
    public boolean applies(@Nullable Object result) {
      return isConditionPassing(result);
    }

    @Override
    public boolean keeps(@Nullable Object result) {
      return canPutToCache(result);
    }

    @Override
    public Object key(@Nullable Object result) {
      Object key = generateKey(result);
      if (key == null) {
        throw new IllegalArgumentException(
            "Null key for "
                + getOperation()
                + ". If it names a parameter, compile with -parameters");
      }
      return key;
    }
  }
}

package io.redcache.spring.internal.methods;

import io.redcache.EntrySettings;
import io.redcache.RedCache;
import io.redcache.internal.settings.Values;
import io.redcache.spring.annotation.CacheEntry;
import io.redcache.spring.annotation.CacheEvictTagged;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/** What RedCache's own annotations say of one method, checked once. */
final class CachedMethod {
  private static final String BY_TAG = "'@CacheEvictTagged'";

  private final String name;
  private final boolean hasEntry;
  private final @Nullable CacheEvictTagged eviction;
  private final List<String> entryExpressions = new ArrayList<>();
  private final List<String> entryTags;
  private @Nullable Duration fixedLifetime;
  private @Nullable String lifetimeExpression;

  /** Throws {@link IllegalStateException} if the method misuses an annotation. */
  CachedMethod(
      Method method, Collection<CacheOperation> operations, UnaryOperator<String> placeholders) {
    name = ClassUtils.getQualifiedMethodName(method);
    CacheEntry entry = AnnotatedElementUtils.findMergedAnnotation(method, CacheEntry.class);
    hasEntry = entry != null;
    entryTags = entry == null ? List.of() : List.of(entry.tags());
    eviction = AnnotatedElementUtils.findMergedAnnotation(method, CacheEvictTagged.class);
    if (entry != null) {
      readEntry(placeholders.apply(entry.ttl()), operations);
    }
    if (eviction != null) {
      checkEviction(eviction, operations);
    }
  }

  static boolean isAnnotated(Method method) {
    return AnnotatedElementUtils.hasAnnotation(method, CacheEntry.class)
        || AnnotatedElementUtils.hasAnnotation(method, CacheEvictTagged.class);
  }

  boolean isAnnotated() {
    return hasEntry || eviction != null;
  }

  /**
   * Evaluates now what does not need the result. The rest of the call may run on another thread,
   * where a bean that reads the tenant from a thread-local would give the wrong tag.
   */
  Expressions evaluateEarly(Expressions expressions) {
    if (!isAnnotated()) {
      return expressions;
    }
    Map<String, @Nullable Object> early = new HashMap<>();
    Stream.concat(
            entryExpressions.stream(),
            eviction == null ? Stream.empty() : Stream.of(eviction.tags()))
        .filter(expression -> !Expressions.usesResult(expression))
        .forEach(
            expression -> {
              try {
                early.put(expression, expressions.evaluate(expression, null));
              } catch (RuntimeException e) {
                early.put(expression, e); // A condition may yet keep it from being used.
              }
            });
    return (expression, result) -> {
      Object value =
          early.containsKey(expression)
              ? early.get(expression)
              : expressions.evaluate(expression, result);
      if (value instanceof RuntimeException failure) {
        throw failure;
      }
      return value;
    };
  }

  EntrySettings settings(Expressions expressions, @Nullable Object result) {
    EntrySettings settings = EntrySettings.defaults();
    Duration lifetime =
        lifetimeExpression == null
            ? fixedLifetime
            : lifetime(expressions.evaluate(lifetimeExpression, result));
    if (lifetime != null) {
      settings = settings.withTimeToLive(lifetime);
    }
    return entryTags.isEmpty() ? settings : settings.withTags(tags(entryTags, expressions, result));
  }

  /** Returns what an eviction with {@code allEntries} does to each of its caches. */
  Consumer<RedCache<?, ?>> eviction(
      CacheOperation operation, Expressions expressions, @Nullable Object result) {
    if (eviction == null || !isByTag(operation)) {
      return RedCache::removeAll;
    }
    boolean expire = eviction.expire();
    String[] tags = tags(List.of(eviction.tags()), expressions, result);
    return cache -> Stream.of(tags).forEach(expire ? cache::expireTagged : cache::removeTagged);
  }

  IllegalStateException misuse(String problem) {
    return new IllegalStateException(name + ": " + problem);
  }

  private void readEntry(String ttl, Collection<CacheOperation> operations) {
    if (operations.stream().allMatch(CacheEvictOperation.class::isInstance)) {
      throw misuse("@CacheEntry has nothing to describe. Put it beside @Cacheable or @CachePut");
    }
    if (ttl.isBlank() && entryTags.isEmpty()) {
      throw misuse("@CacheEntry is empty. Give it a ttl or tags");
    }
    if (!ttl.isBlank()) {
      try {
        fixedLifetime = Values.duration(ttl);
      } catch (IllegalArgumentException e) {
        if (ttl.matches("[\\w\\s.-]+")) {
          throw misuse(
              "the ttl of @CacheEntry is neither a duration such as 5m nor an expression: " + ttl);
        }
        lifetimeExpression = ttl;
        entryExpressions.add(ttl);
      }
    }
    entryExpressions.addAll(entryTags);
    entryExpressions.forEach(this::checkSyntax);
  }

  private void checkEviction(CacheEvictTagged eviction, Collection<CacheOperation> operations) {
    if (operations.stream().noneMatch(CachedMethod::isByTag)) {
      throw misuse(
          "Spring does not see @CacheEvictTagged here. Put it beside the method's other caching annotations");
    }
    if (operations.stream().filter(CachedMethod::isByTag).count() > 1) {
      throw misuse("a method can have one @CacheEvictTagged. List its caches and tags there");
    }
    if (eviction.tags().length == 0) {
      throw misuse("@CacheEvictTagged is empty. Give it tags");
    }
    for (String tag : eviction.tags()) {
      checkSyntax(tag);
      if (eviction.beforeInvocation() && Expressions.usesResult(tag)) {
        throw misuse("@CacheEvictTagged has no #result before the invocation. Use the arguments");
      }
    }
  }

  private void checkSyntax(String expression) {
    try {
      new SpelExpressionParser().parseExpression(expression);
    } catch (ParseException | IllegalArgumentException e) {
      throw misuse(
          "\""
              + expression
              + "\" is not an expression. Put plain text in single quotes. "
              + e.getMessage());
    }
  }

  private static boolean isByTag(CacheOperation operation) {
    return operation instanceof CacheEvictOperation && operation.getKey().equals(BY_TAG);
  }

  private @Nullable Duration lifetime(@Nullable Object value) {
    if (value == null || value instanceof Duration) {
      return (Duration) value;
    }
    if (value instanceof CharSequence text) {
      return Values.duration(text.toString());
    }
    throw misuse(
        "the ttl of @CacheEntry gave a "
            + value.getClass().getName()
            + ". Make it a Duration, or a text such as '5m'");
  }

  private String[] tags(List<String> sources, Expressions expressions, @Nullable Object result) {
    List<String> tags = new ArrayList<>();
    for (String source : sources) {
      Object value = expressions.evaluate(source, result);
      if (value == null && result == null && Expressions.usesResult(source)) {
        continue; // As in #result?.tenant
      }
      for (Object tag : elements(value)) {
        if (tag == null) {
          throw misuse(
              "the tag \""
                  + source
                  + "\" is null. If it names a parameter, compile with -parameters");
        }
        tags.add(tag.toString());
      }
    }
    return tags.toArray(String[]::new);
  }

  private static Iterable<?> elements(@Nullable Object value) {
    if (value instanceof Collection<?> many) {
      return many;
    }
    return ObjectUtils.isArray(value)
        ? Arrays.asList(ObjectUtils.toObjectArray(value))
        : Collections.singleton(value);
  }
}

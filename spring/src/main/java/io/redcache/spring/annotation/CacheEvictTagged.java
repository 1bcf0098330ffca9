package io.redcache.spring.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.core.annotation.AliasFor;

/**
 * Removes or expires every entry that has one of some tags, when a method returns.
 *
 * <pre>
 * &#64;CacheEvictTagged(cacheNames = "products", tags = "'tenant:' + #tenant")
 * public void reprice(String tenant)
 * </pre>
 *
 * <p>It is a kind of {@link CacheEvict}, and takes its defaults from {@code @CacheConfig}. Where
 * the application runs on another cache provider, which knows no tags, it evicts all entries.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
// Spring ignores the key of such an eviction. The starter knows the operation by it.
@CacheEvict(allEntries = true, key = "'@CacheEvictTagged'")
public @interface CacheEvictTagged {
  /**
   * The caches to evict from.
   *
   * @return their names
   */
  @AliasFor(annotation = CacheEvict.class)
  String[] cacheNames() default {};

  /**
   * The tags, as {@link CacheEntry#tags()} gave them.
   *
   * @return expressions that each give a tag, or a collection or array of them
   */
  String[] tags();

  /**
   * Whether the entries expire instead of being removed. Within a cache's {@code max-stale}, one
   * caller then refreshes each entry while the others get its old value.
   *
   * @return true to expire them
   */
  boolean expire() default false;

  /**
   * When to evict.
   *
   * @return an expression that must be true, or nothing for always
   */
  @AliasFor(annotation = CacheEvict.class)
  String condition() default "";

  /**
   * Whether to evict before the method runs, and so even if it throws.
   *
   * @return true to evict first, in which case no expression can use {@code #result}
   */
  @AliasFor(annotation = CacheEvict.class)
  boolean beforeInvocation() default false;
}

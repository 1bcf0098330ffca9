package io.redcache.spring.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the entries that a {@code @Cacheable} or {@code @CachePut} method stores a lifetime and
 * tags of their own.
 *
 * <pre>
 * &#64;Cacheable("products")
 * &#64;CacheEntry(ttl = "5m", tags = "'tenant:' + #tenant")
 * public Product product(String tenant, long id)
 * </pre>
 *
 * <p>On a method with neither of those annotations it stops the application from starting.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface CacheEntry {
  /**
   * The lifetime, which beats the cache's and its {@code EntryPolicy}'s.
   *
   * @return a duration such as {@code 5m}, a property placeholder for one, or an expression that
   *     gives a {@code Duration}, such a text, or null for the cache's own lifetime
   */
  String ttl() default "";

  /**
   * The tags, by which {@link CacheEvictTagged} finds the entry.
   *
   * @return expressions that each give a tag, or a collection or array of them
   */
  String[] tags() default {};
}

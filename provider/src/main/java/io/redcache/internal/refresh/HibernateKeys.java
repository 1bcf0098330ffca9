package io.redcache.internal.refresh;

import java.lang.StackWalker.StackFrame;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells Hibernate's keys in one cache, since its regions can have any name. Full protection gives
 * way to them. Hibernate reads under a lock of the whole region, so a read must not wait for a put.
 * And it keeps soft locks in the cache, so a put must not be dropped.
 *
 * <p>Its usual keys are known by their class. Its simple keys are bare ids, so a cache also looks
 * at who is calling on its first few misses, and remembers if that was Hibernate.
 */
final class HibernateKeys {
  private static final String CALLERS = "org.hibernate.cache.jcache.";
  private static final int LOOKS = 100;

  /** Reaches past the cache's own frames. */
  private static final int FRAMES = 40;

  private static final ClassValue<Boolean> OWN =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.getName().startsWith("org.hibernate.");
        }
      };

  private final AtomicInteger looksLeft = new AtomicInteger(LOOKS);
  private volatile boolean region;

  boolean includes(Object key) {
    if (region || OWN.get(key.getClass())) {
      return true;
    }
    // Only a look that is over counts, so no caller of a cold region finds them all taken.
    if (looksLeft.get() > 0) {
      if (isCalling()) {
        region = true;
      }
      looksLeft.decrementAndGet();
    }
    return region;
  }

  /** Whether Hibernate made the present call to the cache. This takes microseconds. */
  static boolean isCalling() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(FRAMES)
                    .map(StackFrame::getClassName)
                    .anyMatch(name -> name.startsWith(CALLERS)));
  }

  /** How many more reads of the key by its refresher must miss before that writes. */
  static int rechecks(Object key) {
    return key.getClass().getName().equals("org.hibernate.cache.internal.NaturalIdCacheKey")
        ? 2
        : 1;
  }
}

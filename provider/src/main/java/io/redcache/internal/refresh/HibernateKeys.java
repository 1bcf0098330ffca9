package io.redcache.internal.refresh;

/** Knows Hibernate's keys by their class, since its regions can have any name. */
public final class HibernateKeys {
  private static final ClassValue<Boolean> OWN =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.getName().startsWith("org.hibernate.");
        }
      };

  private HibernateKeys() {}

  /**
   * Hibernate reads under a lock of the whole region, so a read must not wait for a put. And it
   * keeps soft locks in the cache, so a put must not be dropped.
   */
  static boolean includes(Object key) {
    return OWN.get(key.getClass());
  }

  /** How many more reads of the key by its refresher must miss before that writes. */
  static int rechecks(Object key) {
    return key.getClass().getName().endsWith(".NaturalIdCacheKey") && includes(key) ? 2 : 1;
  }
}

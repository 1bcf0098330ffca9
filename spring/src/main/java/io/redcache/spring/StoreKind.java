package io.redcache.spring;

import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.spi.CachingProvider;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ClassUtils;

/** The stores that the starter chooses among. A shared one is named, as its jar may be absent. */
enum StoreKind {
  LOCAL("io.redcache.RedCachingProvider", "redcache-provider"),
  HAZELCAST("io.redcache.hazelcast.DistributedRedCachingProvider", "redcache-hazelcast"),
  REDIS("io.redcache.redis.RedisRedCachingProvider", "redcache-redis");

  private final String provider;
  private final String artifact;

  StoreKind(String provider, String artifact) {
    this.provider = provider;
    this.artifact = artifact;
  }

  /** Returns the store of the provider that {@code spring.cache.jcache.provider} names. */
  static StoreKind ofProvider(String className) {
    return Stream.of(values())
        .filter(kind -> kind.provider.equals(className))
        .findFirst()
        .orElseThrow(
            () ->
                new CacheException(
                    "spring.cache.jcache.provider: expected one of %s, but it is %s"
                        .formatted(
                            Stream.of(values()).map(StoreKind::provider).toList(), className)));
  }

  String provider() {
    return provider;
  }

  boolean isPresent(ClassLoader classLoader) {
    return ClassUtils.isPresent(provider, classLoader);
  }

  /**
   * Returns this store, or throws naming the setting that asked for it and the jar that it lacks.
   */
  StoreKind require(ClassLoader classLoader, String askedBy) {
    if (!isPresent(classLoader)) {
      throw new CacheException(
          "%s asks for a store that is not on the class path; remove it, or add the dependency io.redcache:%s"
              .formatted(askedBy, artifact));
    }
    return this;
  }

  CachingProvider newProvider(ClassLoader classLoader) {
    return (CachingProvider)
        BeanUtils.instantiateClass(ClassUtils.resolveClassName(provider, classLoader));
  }
}

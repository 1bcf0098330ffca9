package io.redcache.lab.bench;

import com.github.benmanes.caffeine.jcache.configuration.CaffeineConfiguration;
import io.redcache.RedCacheConfiguration;
import io.redcache.lab.cache.Providers;
import java.time.Duration;
import java.util.OptionalLong;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.expiry.ModifiedExpiryPolicy;
import org.ehcache.config.builders.CacheConfigurationBuilder;
import org.ehcache.config.builders.ExpiryPolicyBuilder;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.jsr107.Eh107Configuration;

/** What is measured. Each cache is set up through its own configuration class. */
public enum Subject {
  REDCACHE("RedCache"),

  /** With the same JCache expiry policy as RedCache. */
  CAFFEINE("Caffeine"),

  /** Still through JCache, but with Caffeine's own expiry setting, which makes its hits faster. */
  CAFFEINE_NATIVE("Caffeine, native expiry"),

  EHCACHE("Ehcache"),

  /** A bare {@code ConcurrentHashMap}: the limit, with no expiry, bound or copying. */
  MAP("map");

  static final Duration LIFETIME = Duration.ofHours(1);

  final String label;

  Subject(String label) {
    this.label = label;
  }

  Cache<Integer, Object> create(Spec spec) {
    return switch (this) {
      case REDCACHE -> Providers.create(Providers.redCache(), redCache(spec));
      case CAFFEINE, CAFFEINE_NATIVE -> caffeine(spec);
      case EHCACHE -> ehcache(spec);
      case MAP -> throw new IllegalStateException("The map is not a javax.cache.Cache");
    };
  }

  static RedCacheConfiguration<Integer, Object> redCache(Spec spec) {
    RedCacheConfiguration<Integer, Object> configuration =
        new RedCacheConfiguration<Integer, Object>()
            .setTypes(Integer.class, spec.payload().type())
            .setStoreByValue(spec.payload() != Payload.REFERENCE)
            .setTimeToLive(LIFETIME);
    spec.bound().ifPresent(configuration::setMaximumSize);
    return configuration;
  }

  private Cache<Integer, Object> caffeine(Spec spec) {
    CaffeineConfiguration<Integer, Object> configuration =
        new CaffeineConfiguration<Integer, Object>()
            .setTypes(Integer.class, spec.payload().type())
            .setStoreByValue(spec.payload() != Payload.REFERENCE)
            .setMaximumSize(spec.bound());
    if (this == CAFFEINE_NATIVE) {
      configuration.setExpireAfterWrite(OptionalLong.of(LIFETIME.toNanos()));
    } else {
      configuration.setExpiryPolicyFactory(
          ModifiedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_HOUR));
    }
    if (spec.strict()) {
      configuration.setExecutorFactory(() -> Runnable::run);
    }
    return Providers.create(Providers.caffeine(), configuration);
  }

  private static Cache<Integer, Object> ehcache(Spec spec) {
    // First, because it quiets the log before any class of Ehcache is loaded.
    CacheManager manager = Providers.ehcache();
    CacheConfigurationBuilder<Integer, Object> builder =
        CacheConfigurationBuilder.newCacheConfigurationBuilder(
                Integer.class,
                spec.payload().type(),
                ResourcePoolsBuilder.heap(spec.bound().orElse(Long.MAX_VALUE)))
            .withExpiry(ExpiryPolicyBuilder.timeToLiveExpiration(LIFETIME));
    if (spec.payload() == Payload.OBJECT) {
      builder = builder.withValueSerializingCopier();
    }
    return Providers.create(manager, Eh107Configuration.fromEhcacheCacheConfiguration(builder));
  }
}

package io.redcache.concurrency;

import static java.time.Duration.ofSeconds;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import io.redcache.TimeSource;
import io.redcache.internal.jcache.Managers;
import io.redcache.internal.local.LocalStoreFactory;
import javax.cache.CacheManager;

/** Caches with no thread of their own, so that Lincheck schedules everything that touches them. */
final class Threadless {
  /** Multiplies the interleavings tried. The default suits every build. */
  static final int EFFORT = Integer.getInteger("lincheck.effort", 1);

  /** The first run also instruments classes, which on a busy machine outlasts the default 20 s. */
  static final long PATIENCE_MILLIS = 120_000;

  private static final CacheManager MANAGER =
      new Managers(
              new RedCachingProvider(),
              context -> {
                context.background().close();
                return new LocalStoreFactory(context);
              })
          .open(null, null, null);

  private Threadless() {}

  /**
   * Creates a cache in place of the last of its name. Lifetimes are 100 s, and every draw is zero.
   */
  static <K, V> RedCache<K, V> cache(
      String name, TimeSource clock, RedCacheConfiguration<K, V> configuration) {
    MANAGER.destroyCache(name);
    configuration.setTimeToLive(ofSeconds(100)).setTimeSource(clock).setRandomSource(() -> 0);
    return RedCache.of(MANAGER.createCache(name, configuration));
  }
}
